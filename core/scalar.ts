import { Float16Array, f16round } from '@petamoriken/float16';
import { z } from './zod.ts';

const ARRAY_TYPES = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f16: Float16Array,
  f32: Float32Array,
  f64: Float64Array,
};

export type ScalarType = keyof typeof ARRAY_TYPES;
export const SCALAR_TYPES = Object.keys(ARRAY_TYPES) as ScalarType[];
export const scalarTypeSchema = z.enum(SCALAR_TYPES);

/** 64-bit integers are bigints; everything else is a number. */
export type Scalar = number | bigint;

export interface Elements {
  readonly length: number;
  [index: number]: Scalar;
}

export function sizeOf(type: ScalarType): number {
  return ARRAY_TYPES[type].BYTES_PER_ELEMENT;
}

export function isFloat(type: ScalarType): boolean {
  return type.startsWith('f');
}

export function integerType(bytes: number, signed: boolean): ScalarType | undefined {
  return SCALAR_TYPES.find((type) => type === `${signed ? 'i' : 'u'}${bytes * 8}`);
}

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((count, extent) => count * extent, 1);
}

/** A typed view of the same memory. `bytes` must be aligned to the type's size. */
export function viewAs(type: ScalarType, bytes: Uint8Array): Elements {
  const View = ARRAY_TYPES[type] as new (b: ArrayBufferLike, at: number, n: number) => Elements;
  return new View(bytes.buffer, bytes.byteOffset, Math.floor(bytes.length / sizeOf(type)));
}

function integerRange(type: ScalarType): [bigint, bigint] {
  const bits = BigInt(sizeOf(type) * 8);
  if (type.startsWith('u')) return [0n, (1n << bits) - 1n];
  return [-(1n << (bits - 1n)), (1n << (bits - 1n)) - 1n];
}

export function describeRange(type: ScalarType): string {
  if (isFloat(type)) return type === 'f16' ? 'up to ±65504' : 'up to about ±3.4e38';
  return integerRange(type).join(' to ');
}

/** What a store to `type` would hold: integers truncate, floats round. Out of range is undefined. */
export function converterTo(type: ScalarType): (value: Scalar) => Scalar | undefined {
  if (isFloat(type)) {
    const round = type === 'f16' ? f16round : type === 'f32' ? Math.fround : Number;
    return (value) => {
      const rounded = round(Number(value));
      return Number.isFinite(rounded) || !Number.isFinite(Number(value)) ? rounded : undefined;
    };
  }
  const [least, most] = integerRange(type);
  if (sizeOf(type) === 8) {
    return (value) => {
      if (typeof value === 'number' && !Number.isFinite(value)) return undefined;
      const whole = typeof value === 'bigint' ? value : BigInt(Math.trunc(value));
      return whole >= least && whole <= most ? whole : undefined;
    };
  }
  const [low, high] = [Number(least), Number(most)];
  return (value) => {
    const whole = Math.trunc(Number(value)) + 0;
    return whole >= low && whole <= high ? whole : undefined;
  };
}

/** JSON has no NaN, infinities or exact big integers, so those become strings. */
export function toJsonValue(value: Scalar): number | string {
  const asNumber = Number(value);
  const exact =
    typeof value === 'bigint' ? Number.isSafeInteger(asNumber) : Number.isFinite(asNumber);
  return exact ? asNumber : String(value);
}

/** The shortest text that reads back as the same value of `type`. */
export function formatScalar(type: ScalarType, value: Scalar): string {
  if (typeof value === 'bigint' || (type !== 'f32' && type !== 'f16')) return String(value);
  if (Number.isInteger(value) && Math.abs(value) < 1e10) return String(value);
  const round = type === 'f16' ? f16round : Math.fround;
  for (let digits = 1; digits <= 9; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (round(shorter) === value) return String(shorter);
  }
  return String(value);
}
