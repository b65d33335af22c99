/** Floating-point formats. Every value of each is a double, so arithmetic starts from doubles. */

export type Rounding = 'rn' | 'rz' | 'rm' | 'rp' | 'rna';

/** A function of 32-bit words returns the low word of its result, and leaves any high word here. */
export const spare = { high: 0 };

export interface Format {
  name: string;
  words: 1 | 2;
  /** In the highest word. */
  signBit: number;
  precision: number;
  minExponent: number;
  largest: number;
  decode(low: number, high: number): number;
  /** `value` must be one of the format's own. */
  encode(value: number): number;
}

const ints = new Int32Array(2);
const floats = new Float32Array(ints.buffer);
const doubles = new Float64Array(ints.buffer);

export const F32: Format = {
  name: 'f32',
  words: 1,
  signBit: 1 << 31,
  precision: 24,
  minExponent: -126,
  largest: (2 - 2 ** -23) * 2 ** 127,
  decode(bits) {
    ints[0] = bits;
    return floats[0]!;
  },
  encode(value) {
    floats[0] = value;
    return Number.isNaN(value) ? 0x7fffffff : ints[0]!;
  },
};

export const F64: Format = {
  name: 'f64',
  words: 2,
  signBit: 1 << 31,
  precision: 53,
  minExponent: -1022,
  largest: Number.MAX_VALUE,
  decode(low, high) {
    ints[0] = low;
    ints[1] = high;
    return doubles[0]!;
  },
  encode(value) {
    doubles[0] = value;
    spare.high = Number.isNaN(value) ? 0xfff80000 | 0 : ints[1]!;
    return Number.isNaN(value) ? 0 : ints[0]!;
  },
};

export const TF32: Format = {
  ...F32,
  name: 'tf32',
  precision: 11,
  largest: (2 - 2 ** -10) * 2 ** 127,
};

export const BF16: Format = {
  ...F32,
  name: 'bf16',
  signBit: 0x8000,
  precision: 8,
  largest: (2 - 2 ** -7) * 2 ** 127,
  decode: (bits) => F32.decode(bits << 16, 0),
  encode: (value) => F32.encode(value) >>> 16,
};

export const F16: Format = {
  name: 'f16',
  words: 1,
  signBit: 0x8000,
  precision: 11,
  minExponent: -14,
  largest: 65504,
  decode(bits) {
    const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
    const finite =
      exponent === 0 ? fraction * powerOfTwo(-24) : (1024 + fraction) * powerOfTwo(exponent - 25);
    const size = exponent < 31 ? finite : fraction ? NaN : Infinity;
    return bits & 0x8000 ? -size : size;
  },
  encode(value) {
    if (Number.isNaN(value)) return 0x7fff;
    const sign = isNegative(value) ? 0x8000 : 0;
    if (!Number.isFinite(value)) return sign | 0x7c00;
    const exponent = Math.max(exponentOf(value), -14);
    return sign | (((exponent + 14) << 10) + Math.abs(value) * powerOfTwo(10 - exponent));
  },
};

export const FORMATS = new Map([F16, BF16, TF32, F32, F64].map((format) => [format.name, format]));

export function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/** -1023 for zero and subnormal doubles. */
export function exponentOf(value: number): number {
  doubles[0] = value;
  return ((ints[1]! >>> 20) & 0x7ff) - 1023;
}

/** Exact from -1022 to 1023, which engines do not promise of `**`. */
export function powerOfTwo(exponent: number): number {
  return F64.decode(0, (exponent + 1023) << 20);
}

export function roundToInteger(value: number, mode: Rounding): number {
  if (mode === 'rz') return Math.trunc(value);
  if (mode === 'rm') return Math.floor(value);
  if (mode === 'rp') return Math.ceil(value);
  const size = Math.abs(value);
  let rounded = Math.round(size);
  if (mode === 'rn' && rounded - size === 0.5 && rounded % 2 === 1) rounded--;
  return isNegative(value) ? -rounded : rounded;
}

/** What a result that is too large becomes. */
export function overflow(format: Format, negative: boolean, mode: Rounding): number {
  const staysFinite = mode === 'rz' || mode === (negative ? 'rp' : 'rm');
  return (negative ? -1 : 1) * (staysFinite ? format.largest : Infinity);
}

export function roundTo(format: Format, value: number, mode: Rounding): number {
  if (format === F32 && mode === 'rn') return Math.fround(value);
  if (format === F64 || !Number.isFinite(value)) return value;
  const unit = powerOfTwo(Math.max(exponentOf(value), format.minExponent) - format.precision + 1);
  const scaled = value / unit || (value === 0 ? value : Math.sign(value) * Number.MIN_VALUE);
  const rounded = roundToInteger(scaled, mode) * unit;
  return Math.abs(rounded) > format.largest ? overflow(format, value < 0, mode) : rounded;
}

/**
 * a + b, with the last bit set if anything was lost. Rounding that to a narrower format is as good
 * as rounding the exact sum, which rounding the plain double sum is not.
 */
export function sumToOdd(a: number, b: number, mode: Rounding): number {
  const sum = a + b;
  if (sum === 0 && mode === 'rm') return -(-a - b);
  const fromB = sum - a;
  const error = a - (sum - fromB) + (b - fromB);
  if (!(error < 0 || error > 0)) return sum;
  doubles[0] = sum;
  if (error < 0 !== sum < 0 && ints[0]!-- === 0) ints[1]!--;
  ints[0]! |= 1;
  return doubles[0];
}
