import { joinWords, splitWords } from '../numeric/exact.ts';
import type { Builder } from '../program/builder.ts';
import type { Decoder, Definition } from '../program/decoder.ts';
import { FIXED, type Word } from '../program/ir.ts';
import { primitive } from '../program/primitives.ts';
import { integerType, type Type } from '../program/types.ts';
import {
  addWords,
  equalWords,
  funnel,
  lessWords,
  multiplyWide,
  multiplyWords,
  negateIf,
  signOf,
  subtractWords,
  zeros,
} from '../program/wide.ts';

/** PTX ISA, "Integer Arithmetic Instructions" and "Extended-Precision Integer Arithmetic Instructions". */

const INTEGER = /^[su](?:16|32|64)$/;

function wide(
  b: Builder,
  name: string,
  signed: boolean,
  x: Word[],
  y: Word[],
  combine: (x: bigint, y: bigint) => bigint,
): Word[] {
  const lane = (x0: number, x1: number, y0: number, y1: number): number =>
    splitWords(combine(joinWords(x0, x1, signed), joinWords(y0, y1, signed)));
  return b.apply(primitive(`${name}.${signed ? 's' : 'u'}64`, lane, 2), [...x, ...y]);
}

/** x + y or x - y, with what the modifiers ask of the carry flag and of overflow. */
function sum(d: Decoder, b: Builder, x: Word[], y: Word[], subtracts: boolean): Word[] {
  const combine = subtracts ? subtractWords : addWords;
  const overflows = (before: Word[], after: Word[]): Word =>
    subtracts ? lessWords(b, before, after, false) : lessWords(b, after, before, false);
  const plain = combine(b, x, y);
  if (d.has('sat')) {
    const signsAllow = subtracts ? b.op('xor', x[0]!, y[0]!) : b.not(b.op('xor', x[0]!, y[0]!));
    const wrapped = signOf(b, [b.op('and', signsAllow, b.op('xor', x[0]!, plain[0]!))]);
    return b.select(wrapped, [b.by('xor', signOf(b, x), 0x7fffffff)], plain);
  }
  const takesCarry = d.instruction.opcode.endsWith('c');
  const result = takesCarry
    ? combine(b, plain, [b.by('and', FIXED.carry, 1), b.constant(0)])
    : plain;
  if (d.has('cc'))
    b.assign([FIXED.carry], [b.op('or', overflows(x, plain), overflows(plain, result))]);
  return result;
}

function additive(subtracts: boolean): Definition {
  return (d, b) => {
    const type = d.type(INTEGER);
    d.write(0, sum(d, b, d.read(1, type), d.read(2, type), subtracts));
  };
}

function product(d: Decoder, b: Builder): { value: Word[]; type: Type } {
  const is24 = d.instruction.opcode.endsWith('24');
  const type = d.type(is24 ? /^[su]32$/ : INTEGER);
  const { bits, signed } = type;
  const part = d.need('lo', 'hi', ...(bits < 64 && !is24 ? ['wide'] : []));
  const [x, y] = [1, 2].map((at) =>
    d.read(at, type).map((word) => b.extend(word, is24 ? 24 : 32, signed)),
  ) as [Word[], Word[]];
  if (part === 'lo') return { value: multiplyWords(b, x, y), type };
  if (bits === 64)
    return { value: wide(b, 'mul.hi', signed, x, y, (p, q) => (p * q) >> 64n), type };
  const whole = bits === 16 ? multiplyWords(b, x, y) : multiplyWide(b, x[0]!, y[0]!, signed);
  if (part === 'wide') return { value: whole, type: integerType(2 * bits, signed) };
  if (is24) return { value: [funnel(b, whole[0]!, whole[1]!, b.constant(16), false)], type };
  return { value: [whole[1] ?? b.by('shrU', whole[0]!, 16)], type };
}

const multiply: Definition = (d, b) => d.write(0, product(d, b).value);

const multiplyAdd: Definition = (d, b) => {
  const { value, type } = product(d, b);
  d.write(0, sum(d, b, value, d.read(3, type), false));
};

/** The ISA leaves division by zero open. Here both the quotient and the remainder are all ones. */
function division(wantsRemainder: boolean): Definition {
  return (d, b) => {
    const type = d.type(INTEGER);
    const [x, y] = [d.read(1, type), d.read(2, type)];
    if (type.words === 2) {
      const divide = (p: bigint, q: bigint): bigint =>
        q === 0n ? -1n : wantsRemainder ? p % q : p / q;
      return d.write(0, wide(b, d.instruction.opcode, type.signed, x, y, divide));
    }
    const [xSign, ySign] = [x, y].map((value) =>
      type.signed ? signOf(b, value) : b.constant(0),
    ) as [Word, Word];
    const byZero = equalWords(b, y, zeros(b, y));
    const size = b.op(
      'divU',
      negateIf(b, xSign, x)[0]!,
      b.op('or', negateIf(b, ySign, y)[0]!, byZero),
    );
    const quotient = negateIf(b, b.op('xor', xSign, ySign), [size]);
    const result = wantsRemainder ? subtractWords(b, x, multiplyWords(b, quotient, y)) : quotient;
    d.write(0, [b.op('or', result[0]!, byZero)]);
  };
}

function extreme(wantsLeast: boolean): Definition {
  return (d, b) => {
    const type = d.type(INTEGER);
    const [x, y] = [d.read(1, type), d.read(2, type)];
    d.write(0, b.select(lessWords(b, x, y, type.signed), wantsLeast ? x : y, wantsLeast ? y : x));
  };
}

/** dp4a multiplies four bytes by four bytes; dp2a two halves by two bytes. */
function dotProduct(terms: 2 | 4): Definition {
  return (d, b) => {
    const firstByte = terms === 2 && d.need('lo', 'hi') === 'hi' ? 2 : 0;
    const [xType, yType] = [d.type(/^[su]32$/), d.type(/^[su]32$/)];
    const part = (operand: number, type: Type, bits: number, index: number): Word =>
      b.extend(b.by('shrU', d.word(operand, type), bits * index), bits, type.signed);
    let total = d.word(3, xType);
    for (let term = 0; term < terms; term++) {
      total = b.op(
        'add',
        total,
        b.op('mul', part(1, xType, 32 / terms, term), part(2, yType, 8, firstByte + term)),
      );
    }
    d.write(0, [total]);
  };
}

export const INTEGERS: Partial<Record<string, Definition>> = {
  add: additive(false),
  addc: additive(false),
  sub: additive(true),
  subc: additive(true),
  mul: multiply,
  mul24: multiply,
  mad: multiplyAdd,
  madc: multiplyAdd,
  mad24: multiplyAdd,
  div: division(false),
  rem: division(true),
  min: extreme(true),
  max: extreme(false),
  dp2a: dotProduct(2),
  dp4a: dotProduct(4),
  neg(d, b) {
    d.write(0, negateIf(b, b.constant(-1), d.read(1, d.type(/^s/))));
  },
  abs(d, b) {
    const x = d.read(1, d.type(/^s/));
    d.write(0, negateIf(b, signOf(b, x), x));
  },
  // The one video instruction that sm_80 has in hardware; compilers spell the others out.
  vabsdiff4(d, b) {
    const [, xType, yType] = [d.type(/^u32$/), d.type(/^u32$/), d.type(/^u32$/)];
    const sums = d.has('add');
    let result = sums ? d.word(3, xType) : b.constant(0);
    for (const shift of [0, 8, 16, 24]) {
      const [x, y] = [d.word(1, xType), d.word(2, yType)].map((word) => [
        b.extend(b.by('shrU', word, shift), 8, false),
      ]) as [Word[], Word[]];
      const [distance] = negateIf(b, lessWords(b, x, y, false), subtractWords(b, x, y));
      result = b.op('add', result, b.by('shl', distance!, sums ? 0 : shift));
    }
    d.write(0, [result]);
  },
  sad(d, b) {
    const type = d.type(INTEGER);
    const [x, y] = [d.read(1, type), d.read(2, type)];
    const distance = negateIf(b, lessWords(b, x, y, type.signed), subtractWords(b, x, y));
    d.write(0, addWords(b, distance, d.read(3, type)));
  },
};
