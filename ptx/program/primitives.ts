import { countBits } from '../../core/bits.ts';
import type { Primitive } from './ir.ts';

const known = new Map<string, Primitive>();

/** The name must tell apart any two that behave differently. */
export function primitive(name: string, lane: Primitive['lane'], outputs: 1 | 2 = 1): Primitive {
  if (!known.has(name)) known.set(name, { name, lane, outputs });
  return known.get(name)!;
}

function multiplyHigh(a: number, b: number): number {
  const [a0, a1, b0, b1] = [a & 0xffff, a >>> 16, b & 0xffff, b >>> 16];
  const middle = a1 * b0 + a0 * b1 + ((a0 * b0) >>> 16);
  return (a1 * b1 + Math.floor(middle / 0x10000)) | 0;
}

export { countBits };

/** What most instructions are made of. Shifts take their count modulo 32, and no divisor is 0. */
const INTEGER_LANES = {
  move: (a) => a,
  add: (a, b) => (a + b) | 0,
  sub: (a, b) => (a - b) | 0,
  mul: (a, b) => Math.imul(a, b),
  mulHighU: multiplyHigh,
  mulHighS: (a, b) => (multiplyHigh(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0)) | 0,
  divU: (a, b) => ((a >>> 0) / (b >>> 0)) | 0,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shl: (a, b) => a << b,
  shrU: (a, b) => (a >>> b) | 0,
  shrS: (a, b) => a >> b,
  minS: (a, b) => Math.min(a, b),
  maxS: (a, b) => Math.max(a, b),
  minU: (a, b) => (a >>> 0 < b >>> 0 ? a : b),
  eq: (a, b) => (a === b ? -1 : 0),
  ltS: (a, b) => (a < b ? -1 : 0),
  ltU: (a, b) => (a >>> 0 < b >>> 0 ? -1 : 0),
  /** Bit by bit: b where a is set, and c elsewhere. */
  select: (a, b, c) => (a & b) | (~a & c),
  popc: countBits,
  clz: (a) => Math.clz32(a),
} satisfies Record<string, Primitive['lane']>;

export type IntegerPrimitive = keyof typeof INTEGER_LANES;

export const INTEGER = Object.fromEntries(
  Object.entries(INTEGER_LANES).map(([name, lane]) => [name, primitive(name, lane)]),
) as Record<IntegerPrimitive, Primitive>;
