import { joinWords, roundExact, splitWords } from '../numeric/exact.ts';
import {
  F32,
  F64,
  roundTo,
  roundToInteger,
  type Format,
  type Rounding,
} from '../numeric/formats.ts';
import type { Builder } from '../program/builder.ts';
import type { Decoder, Definition } from '../program/decoder.ts';
import type { Primitive, Word } from '../program/ir.ts';
import { primitive } from '../program/primitives.ts';
import type { Type } from '../program/types.ts';
import { signOf } from '../program/wide.ts';
import { flushToZero, onValues, packHalves, rectify, saturate } from './float-ops.ts';

/** PTX ISA, "Data Movement and Conversion Instructions: cvt". */

function rangeOf({ bits, signed }: Type): [bigint, bigint] {
  return signed
    ? [-(1n << BigInt(bits - 1)), (1n << BigInt(bits - 1)) - 1n]
    : [0n, (1n << BigInt(bits)) - 1n];
}

function clampTo(type: Type): (value: bigint) => number {
  const [least, most] = rangeOf(type);
  return (value) => splitWords(value < least ? least : value > most ? most : value);
}

function integerValue({ words, signed }: Type): (low: number, high: number) => bigint {
  return (low, high) =>
    words === 2 ? joinWords(low, high, signed) : BigInt(signed ? low : low >>> 0);
}

function floatToInteger(to: Type, from: Format, mode: Rounding): Primitive['lane'] {
  const clamp = clampTo(to);
  const [least, most] = rangeOf(to).map(Number) as [number, number];
  const topBit = 1n << BigInt(to.bits - 1);
  const forNaN = from === F64 || to.bits === 64 ? (to.signed ? -topBit : topBit) : 0n;
  return onValues(from, (value) => {
    if (Number.isNaN(value)) return splitWords(forNaN);
    const whole = Math.min(Math.max(roundToInteger(value, mode), least), most);
    return to.words === 2 ? clamp(BigInt(whole)) : whole | 0;
  });
}

function integerToFloat(to: Format, from: Type, mode: Rounding): Primitive['lane'] {
  const valueOf = integerValue(from);
  if (from.words === 2)
    return (low, high) => {
      // Most are indices, which a double holds exactly and much more quickly than a BigInt.
      const isSmall = high >= 0 && high < 2 ** 21;
      return to.encode(
        isSmall
          ? roundTo(to, high * 2 ** 32 + (low >>> 0), mode)
          : roundExact(to, [valueOf(low, high), 0], mode),
      );
    };
  return (word) => to.encode(roundTo(to, from.signed ? word : word >>> 0, mode));
}

function betweenIntegers(d: Decoder, b: Builder, to: Type, from: Type): Word[] {
  const x = d.read(1, from);
  if (d.has('sat')) {
    const [clamp, valueOf] = [clampTo(to), integerValue(from)];
    return b
      .apply(
        primitive(`cvt.sat.${to.name}.${from.name}`, (low, high) => clamp(valueOf(low, high)), 2),
        x,
      )
      .slice(0, to.words);
  }
  if (to.words === 1) return [b.extend(x[0]!, to.bits, to.signed)];
  return [x[0]!, x[1] ?? (from.signed ? signOf(b, x) : b.constant(0))];
}

const convert: Definition = (d, b) => {
  const [to, from] = [d.type(), d.type()];
  if (!to.format && !from.format) return d.write(0, betweenIntegers(d, b, to, from), to.signed);
  if (from.packed) throw d.unsupported();
  const whole = d.take('rni', 'rzi', 'rmi', 'rpi');
  const mode =
    (whole?.slice(0, 2) as Rounding | undefined) ?? d.take('rn', 'rz', 'rm', 'rp', 'rna') ?? 'rn';
  const [flushes, saturates, rectifies] = ['ftz', 'sat', 'relu'].map((name) => d.has(name));
  const flush = (format: Format | undefined, x: Word[]): Word[] =>
    flushes && format === F32 ? flushToZero(b, F32, x) : x;

  const [source, target] = [from.format, to.format];
  let lane: Primitive['lane'];
  if (!source) lane = integerToFloat(target!, from, mode);
  else if (!target) lane = floatToInteger(to, source, mode);
  else
    lane = onValues(source, (value) =>
      target.encode(roundTo(target, whole ? roundToInteger(value, mode) : value, mode)),
    );
  const conversion = primitive(
    `cvt.${whole ?? mode}.${to.name}.${from.name}`,
    lane,
    to.words === 2 ? 2 : 1,
  );

  const [first, second] = (to.packed ? [1, 2] : [1]).map((operand) => {
    const value = flush(target, b.apply(conversion, flush(source, d.read(operand, from))));
    if (!target) return value;
    return saturates ? saturate(b, target, value) : rectifies ? rectify(b, target, value) : value;
  });
  d.write(0, second ? [packHalves(b, second[0]!, first![0]!)] : first!, to.signed);
};

export const CONVERSIONS: Record<string, Definition> = { cvt: convert };
