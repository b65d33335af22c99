import {
  exponentOf,
  F64,
  overflow,
  powerOfTwo,
  spare,
  type Format,
  type Rounding,
} from './formats.ts';

/** Arithmetic that doubles cannot do for themselves: fused, or rounded in a chosen direction. */

/** An integer and the power of two that scales it. */
type Exact = [significand: bigint, exponent: number];

export function exact(value: number): Exact {
  const low = F64.encode(value) >>> 0;
  const exponent = exponentOf(value);
  const size = ((spare.high & 0xfffff) + (exponent > -1023 ? 0x100000 : 0)) * 2 ** 32 + low;
  return [BigInt(value < 0 ? -size : size), Math.max(exponent, -1022) - 52];
}

export function roundExact(format: Format, [significand, exponent]: Exact, mode: Rounding): number {
  const negative = significand < 0n;
  const size = negative ? -significand : significand;
  const top = exponent + size.toString(2).length - 1;
  if (top > 1023) return overflow(format, negative, mode);
  const unit = Math.max(top, format.minExponent) - format.precision + 1;
  const dropped = BigInt(unit - exponent);
  let kept = size >> dropped;
  const rest = dropped > 0n ? size - (kept << dropped) : 0n;
  if (rest > 0n) {
    const half = 1n << (dropped - 1n);
    const nearestIsAbove = rest > half || (rest === half && (kept & 1n) === 1n);
    if (mode === 'rn' ? nearestIsAbove : mode === (negative ? 'rm' : 'rp')) kept++;
  }
  // In two steps, because the unit of a subnormal is not a normal double.
  const rounded = Number(kept) * powerOfTwo(unit >> 1) * powerOfTwo(unit - (unit >> 1));
  return rounded > format.largest
    ? overflow(format, negative, mode)
    : negative
      ? -rounded
      : rounded;
}

export function fusedMultiplyAdd(a: number, b: number, c: number, mode: Rounding): number {
  if (!Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  if (!Number.isFinite(c)) return c;
  if (a === 0 || b === 0) return mode === 'rm' ? -(-(a * b) - c) : a * b + c;
  const [[x, xScale], [y, yScale], [z, zScale]] = [exact(a), exact(b), exact(c)];
  const scale = Math.min(xScale + yScale, zScale);
  const sum = ((x * y) << BigInt(xScale + yScale - scale)) + (z << BigInt(zScale - scale));
  return sum === 0n ? (mode === 'rm' ? -0 : 0) : roundExact(F64, [sum, scale], mode);
}

const GUARD_BITS = 128;

/** One more bit, set if the value before it was cut short. */
function withSticky(truncated: bigint, isExact: boolean, exponent: number): Exact {
  return [2n * truncated + (isExact ? 0n : truncated < 0n ? -1n : 1n), exponent - 1];
}

export function divide(a: number, b: number, mode: Rounding): number {
  if (a === 0 || b === 0 || !Number.isFinite(a) || !Number.isFinite(b)) return a / b;
  const [[x, xScale], [y, yScale]] = [exact(a), exact(b)];
  const wide = x << BigInt(GUARD_BITS);
  return roundExact(F64, withSticky(wide / y, wide % y === 0n, xScale - yScale - GUARD_BITS), mode);
}

export function squareRoot(a: number, mode: Rounding): number {
  if (!(a > 0) || a === Infinity) return Math.sqrt(a);
  const [x, scale] = exact(a);
  const shift = GUARD_BITS + (scale & 1);
  const wide = x << BigInt(shift);
  // Newton's method falls to the integer root from any start above it.
  let root = 2n * BigInt(Math.ceil(Math.sqrt(Number(wide))));
  for (let next; (next = (root + wide / root) >> 1n) < root;) root = next;
  return roundExact(F64, withSticky(root, root * root === wide, (scale - shift) / 2), mode);
}

export function joinWords(low: number, high: number, signed: boolean): bigint {
  return (BigInt(signed ? high : high >>> 0) << 32n) | BigInt(low >>> 0);
}

export function splitWords(value: bigint): number {
  spare.high = Number(BigInt.asIntN(32, value >> 32n));
  return Number(BigInt.asIntN(32, value));
}
