import { viewAs, type ScalarType } from '../scalar.ts';
import { inStints, type Work } from './work.ts';

export type Numbers = ArrayLike<number>;

/** `count` values, `stride` apart: a vector, or one column or channel of a larger buffer. */
export interface Series {
  values: Numbers;
  offset: number;
  stride: number;
  count: number;
}

export function wholeSeries(values: Numbers): Series {
  return { values, offset: 0, stride: 1, count: values.length };
}

export function valueIn({ values, offset, stride }: Series, at: number): number {
  return values[offset + at * stride]!;
}

let halves: Float32Array | undefined;

/** The polyfill's array is a proxy, and far too slow to read millions of values through. */
function everyHalf(): Float32Array {
  const patterns = Uint16Array.from({ length: 1 << 16 }, (_, bits) => bits);
  return Float32Array.from(viewAs('f16', new Uint8Array(patterns.buffer)) as Numbers);
}

/** A buffer's elements as plain numbers. 64-bit integers are rounded, which no picture can show. */
export function* numbersOf(type: ScalarType, bytes: Uint8Array): Work<Numbers> {
  if (type === 'f16') {
    const table = (halves ??= everyHalf());
    const bits = viewAs('u16', bytes) as Numbers;
    const values = new Float32Array(bits.length);
    yield* inStints(bits.length, (from, to) => {
      for (let at = from; at < to; at++) values[at] = table[bits[at]!]!;
    });
    return values;
  }
  if (type !== 'i64' && type !== 'u64') return viewAs(type, bytes) as Numbers;
  const words = viewAs(type === 'i64' ? 'i32' : 'u32', bytes) as Numbers;
  const values = new Float64Array(words.length >> 1);
  yield* inStints(values.length, (from, to) => {
    for (let at = from; at < to; at++)
      values[at] = words[2 * at + 1]! * 2 ** 32 + (words[2 * at]! >>> 0);
  });
  return values;
}

/** Values that have no place on a scale. */
export const ODDITIES = ['NaN', 'Infinity', '-Infinity'] as const;
export type Oddity = (typeof ODDITIES)[number];

export interface Tally {
  count: number;
  /** The flat index of the first, or -1. */
  first: number;
}

/** Of finite values. Where there are none, `min` is above `max`. */
export interface Extent {
  min: number;
  max: number;
  leastPositive: number;
  /** Every one is an integer. */
  isWhole: boolean;
}

export interface Survey extends Extent {
  odd: Record<Oddity, Tally>;
}

export const NO_EXTENT: Extent = {
  min: Infinity,
  max: -Infinity,
  leastPositive: Infinity,
  isWhole: true,
};

export function union(one: Extent, other: Extent): Extent {
  return {
    min: Math.min(one.min, other.min),
    max: Math.max(one.max, other.max),
    leastPositive: Math.min(one.leastPositive, other.leastPositive),
    isWhole: one.isWhole && other.isWhole,
  };
}

export function* survey({ values, offset, stride, count }: Series): Work<Survey> {
  const none = (): Tally => ({ count: 0, first: -1 });
  const odd = { NaN: none(), Infinity: none(), '-Infinity': none() };
  const found: Survey = { ...NO_EXTENT, odd };
  yield* inStints(count, (from, to) => {
    let { min, max, leastPositive, isWhole } = found;
    for (let at = from, index = offset + from * stride; at < to; at++, index += stride) {
      const value = values[index]!;
      if (!Number.isFinite(value)) {
        const tally = value > 0 ? odd.Infinity : value < 0 ? odd['-Infinity'] : odd.NaN;
        if (tally.count++ === 0) tally.first = index;
        continue;
      }
      if (value < min) min = value;
      if (value > max) max = value;
      if (value > 0 && value < leastPositive) leastPositive = value;
      isWhole &&= Number.isInteger(value);
    }
    Object.assign(found, { min, max, leastPositive, isWhole });
  });
  return found;
}

/** Where `value` lies from `min` (0) to `max` (1). Halving first keeps the widest range finite. */
export function shareOf(value: number, min: number, max: number): number {
  return max > min ? (value / 2 - min / 2) / (max / 2 - min / 2) : 0.5;
}
