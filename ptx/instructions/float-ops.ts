import { divide, fusedMultiplyAdd, squareRoot } from '../numeric/exact.ts';
import { exp2 } from '../numeric/exp2.ts';
import {
  F64,
  isNegative,
  powerOfTwo,
  roundTo,
  sumToOdd,
  type Format,
  type Rounding,
} from '../numeric/formats.ts';
import type { Builder } from '../program/builder.ts';
import type { Primitive, Word } from '../program/ir.ts';
import { primitive } from '../program/primitives.ts';
import type { Type } from '../program/types.ts';

/** The floating-point primitives, and the steps that several instructions share. */

type Operation = (a: number, b: number, c: number, mode: Rounding) => number;

/** For the narrower formats, a double holds enough that rounding it once more is exact. */
const NARROW = {
  add: (a, b, _, mode) => sumToOdd(a, b, mode),
  sub: (a, b, _, mode) => sumToOdd(a, -b, mode),
  mul: (a, b) => a * b,
  fma: (a, b, c, mode) => sumToOdd(a * b, c, mode),
  div: (a, b) => a / b,
  sqrt: (a) => Math.sqrt(a),
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  sin: (a) => Math.sin(a),
  cos: (a) => Math.cos(a),
  tanh: (a) => Math.tanh(a),
  lg2: (a) => Math.log2(a),
  ex2: exp2,
} satisfies Record<string, Operation>;
export type FloatOperation = keyof typeof NARROW;

const DOUBLE: Partial<Record<FloatOperation, Operation>> = {
  add: (a, b, _, mode) => (mode === 'rn' ? a + b : fusedMultiplyAdd(a, 1, b, mode)),
  sub: (a, b, _, mode) => (mode === 'rn' ? a - b : fusedMultiplyAdd(a, 1, -b, mode)),
  // Adding a zero of the product's own sign changes nothing in any mode.
  mul: (a, b, _, mode) =>
    mode === 'rn' ? a * b : fusedMultiplyAdd(a, b, isNegative(a) === isNegative(b) ? 0 : -0, mode),
  fma: fusedMultiplyAdd,
  div: (a, b, _, mode) => (mode === 'rn' ? a / b : divide(a, b, mode)),
  sqrt: (a, _, __, mode) => (mode === 'rn' ? Math.sqrt(a) : squareRoot(a, mode)),
};

/** Adapts a function of values to the words that hold them. */
export function onValues(
  format: Format,
  compute: (a: number, b: number, c: number) => number,
): Primitive['lane'] {
  return format.words === 1
    ? (a, b, c) => compute(format.decode(a, 0), format.decode(b, 0), format.decode(c, 0))
    : (a, b, c, d, e, f) => compute(format.decode(a, b), format.decode(c, d), format.decode(e, f));
}

export function floatPrimitive(
  name: FloatOperation,
  format: Format,
  mode: Rounding = 'rn',
): Primitive {
  const operation: Operation = (format === F64 ? DOUBLE[name] : undefined) ?? NARROW[name];
  const lane = onValues(format, (a, b, c) =>
    format.encode(roundTo(format, operation(a, b, c, mode), mode)),
  );
  return primitive(`${name}.${mode}.${format.name}`, lane, format.words);
}

const RELATIONS = {
  eq: (a: number, b: number) => a === b,
  lt: (a: number, b: number) => a < b,
  le: (a: number, b: number) => a <= b,
};

export function relation(
  b: Builder,
  name: keyof typeof RELATIONS,
  format: Format,
  x: Word[],
  y: Word[],
): Word {
  const holds = RELATIONS[name];
  const lane = onValues(format, (p, q) => (holds(p, q) ? -1 : 0));
  return b.apply(primitive(`${name}.${format.name}`, lane), [...x, ...y])[0]!;
}

export function floatConstant(b: Builder, format: Format, value: number): Word[] {
  return b.apply(
    primitive(`${value}.${format.name}`, () => format.encode(value), format.words),
    [],
  );
}

/** `x` with the sign bit that `sign` has. */
export function withSign(b: Builder, format: Format, x: Word[], sign: Word): Word[] {
  return x.with(-1, b.op('select', b.constant(format.signBit), sign, x.at(-1)!));
}

export function isTiny(b: Builder, format: Format, x: Word[]): Word {
  const leastNormal = floatConstant(b, format, powerOfTwo(format.minExponent));
  return relation(b, 'lt', format, withSign(b, format, x, b.constant(0)), leastNormal);
}

/** `.ftz`: a subnormal becomes a zero of its sign. */
export function flushToZero(b: Builder, format: Format, x: Word[]): Word[] {
  return b.select(
    isTiny(b, format, x),
    withSign(b, format, floatConstant(b, format, 0), x.at(-1)!),
    x,
  );
}

/** `.sat`: into [0, 1], with NaN as 0. */
export function saturate(b: Builder, format: Format, x: Word[]): Word[] {
  const [zero, one] = [floatConstant(b, format, 0), floatConstant(b, format, 1)];
  return b.select(
    relation(b, 'lt', format, zero, x),
    b.select(relation(b, 'lt', format, x, one), x, one),
    zero,
  );
}

/** `.relu`: negative values become 0, and NaN stays. */
export function rectify(b: Builder, format: Format, x: Word[]): Word[] {
  const zero = floatConstant(b, format, 0);
  return b.select(relation(b, 'le', format, x, zero), zero, x);
}

/** Applies `compute` to plain operands, or to each half of packed ones. */
export function eachHalf(
  b: Builder,
  type: Type,
  operands: Word[][],
  compute: (operands: Word[][]) => Word[],
): Word[] {
  if (!type.packed) return compute(operands);
  const [low, high] = [0, 16].map(
    (shift) =>
      compute(operands.map(([word]) => [b.extend(b.by('shrU', word!, shift), 16, false)]))[0]!,
  );
  return [packHalves(b, low!, high!)];
}

export function packHalves(b: Builder, low: Word, high: Word): Word {
  return b.op('select', b.constant(0xffff), low, b.by('shl', high, 16));
}
