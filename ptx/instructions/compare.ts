import type { Format } from '../numeric/formats.ts';
import type { Builder } from '../program/builder.ts';
import type { Decoder, Definition } from '../program/decoder.ts';
import type { Word } from '../program/ir.ts';
import { PRED, type Type } from '../program/types.ts';
import { equalWords, lessWords } from '../program/wide.ts';
import { floatConstant, flushToZero, packHalves, relation } from './float-ops.ts';

/** PTX ISA, "Comparison and Selection Instructions". */

const ORDERED = ['eq', 'ne', 'lt', 'le', 'gt', 'ge'];
const UNSIGNED: Record<string, string> = { lo: 'lt', ls: 'le', hi: 'gt', hs: 'ge' };
/** Each test that NaN passes is the opposite of one that it fails. */
const UNORDERED: Record<string, string> = {
  equ: 'ne',
  neu: 'eq',
  ltu: 'ge',
  leu: 'gt',
  gtu: 'le',
  geu: 'lt',
  nan: 'num',
};

function compareIntegers(b: Builder, test: string, x: Word[], y: Word[], signed: boolean): Word {
  if (test === 'eq') return equalWords(b, x, y);
  if (test === 'ne') return b.not(equalWords(b, x, y));
  const less =
    test === 'lt' || test === 'ge' ? lessWords(b, x, y, signed) : lessWords(b, y, x, signed);
  return test.endsWith('t') ? less : b.not(less);
}

function compareFloats(b: Builder, test: string, x: Word[], y: Word[], format: Format): Word {
  const opposite = UNORDERED[test];
  if (opposite) return b.not(compareFloats(b, opposite, x, y, format));
  if (test === 'num')
    return b.op('and', relation(b, 'eq', format, x, x), relation(b, 'eq', format, y, y));
  if (test === 'ne')
    return b.op('or', relation(b, 'lt', format, x, y), relation(b, 'lt', format, y, x));
  if (test === 'eq' || test === 'lt' || test === 'le') return relation(b, test, format, x, y);
  return relation(b, test === 'gt' ? 'lt' : 'le', format, y, x);
}

/** Operands 1 and 2 compared: one result, or one for each half of a packed type. */
function compare(d: Decoder, b: Builder, type: Type): Word[] {
  const { format } = type;
  const [x, y] = [d.read(1, type), d.read(2, type)];
  if (!format) {
    const test = d.need(...ORDERED, ...Object.keys(UNSIGNED));
    return [compareIntegers(b, UNSIGNED[test] ?? test, x, y, type.signed && !UNSIGNED[test])];
  }
  const test = d.need(...ORDERED, 'num', ...Object.keys(UNORDERED));
  const flushes = d.has('ftz');
  return (type.packed ? [0, 16] : [0]).map((shift) => {
    const [p, q] = [x, y].map((value) => {
      const half = type.packed ? [b.extend(b.by('shrU', value[0]!, shift), 16, false)] : value;
      return flushes ? flushToZero(b, format, half) : half;
    });
    return compareFloats(b, test, p!, q!, format);
  });
}

function combined(d: Decoder, b: Builder, results: Word[]): Word[] {
  const operation = d.take('and', 'or', 'xor');
  return operation ? results.map((result) => b.op(operation, result, d.word(3, PRED))) : results;
}

export const COMPARISONS: Record<string, Definition> = {
  setp(d, b) {
    const targets = d.parts(0).map((part) => d.target(part));
    const [first, second] = compare(d, b, d.type());
    const results = combined(
      d,
      b,
      targets.length > 1 ? [first!, second ?? b.not(first!)] : [first!],
    );
    b.assign(
      targets.flat(),
      results.filter((_, at) => targets[at]!.length > 0),
    );
  },
  set(d, b) {
    const { format } = d.type(/^(?:[su](?:16|32)|b?f16|b?f16x2|f32)$/);
    const results = combined(d, b, compare(d, b, d.type()));
    const [low, high] = results.map((result) =>
      format ? b.op('and', result, floatConstant(b, format, 1)[0]!) : result,
    );
    d.write(0, [high === undefined ? low! : packHalves(b, low!, high)]);
  },
  selp(d, b) {
    const type = d.type();
    d.write(0, b.select(d.word(3, PRED), d.read(1, type), d.read(2, type)));
  },
  slct(d, b) {
    const [type, chooser] = [d.type(), d.type(/^[sf]32$/)];
    const { format } = chooser;
    const [value, zero] = [d.read(3, chooser), [b.constant(0)]];
    const isFirst = format
      ? compareFloats(b, 'ge', d.has('ftz') ? flushToZero(b, format, value) : value, zero, format)
      : compareIntegers(b, 'ge', value, zero, true);
    d.write(0, b.select(isFirst, d.read(1, type), d.read(2, type)));
  },
};
