export type Evaluate = () => number;

/** Exact on every integer that a double holds, where JavaScript's operators stop at 32 bits. */
function bitwise(
  narrow: (a: number, b: number) => number,
  wide: (a: bigint, b: bigint) => bigint,
): (a: Evaluate, b: Evaluate) => Evaluate {
  return (left, right) => () => {
    const [a, b] = [Math.trunc(left()), Math.trunc(right())];
    if ((a | 0) === a && (b | 0) === b) return narrow(a, b);
    return Number.isFinite(a + b) ? Number(wide(BigInt(a), BigInt(b))) : NaN;
  };
}

// Each operator makes its own closure, so that the engine can inline it into a fill's loop.
export const BINARY_OPERATORS: Record<string, (a: Evaluate, b: Evaluate) => Evaluate> = {
  '+': (a, b) => () => a() + b(),
  '-': (a, b) => () => a() - b(),
  '*': (a, b) => () => a() * b(),
  '/': (a, b) => () => a() / b(),
  '%': (a, b) => () => a() % b(),
  '**': (a, b) => () => a() ** b(),
  '<': (a, b) => () => (a() < b() ? 1 : 0),
  '>': (a, b) => () => (a() > b() ? 1 : 0),
  '<=': (a, b) => () => (a() <= b() ? 1 : 0),
  '>=': (a, b) => () => (a() >= b() ? 1 : 0),
  '==': (a, b) => () => (a() === b() ? 1 : 0),
  '!=': (a, b) => () => (a() !== b() ? 1 : 0),
  '&&': (a, b) => () => (a() !== 0 && b() !== 0 ? 1 : 0),
  '||': (a, b) => () => (a() !== 0 || b() !== 0 ? 1 : 0),
  '<<': (a, b) => () => Math.trunc(a()) * 2 ** Math.trunc(b()),
  '>>': (a, b) => () => Math.floor(Math.trunc(a()) / 2 ** Math.trunc(b())),
  '&': bitwise(
    (a, b) => a & b,
    (a, b) => a & b,
  ),
  '|': bitwise(
    (a, b) => a | b,
    (a, b) => a | b,
  ),
  '^': bitwise(
    (a, b) => a ^ b,
    (a, b) => a ^ b,
  ),
};

export const UNARY_OPERATORS: Record<string, (a: Evaluate) => Evaluate> = {
  '-': (a) => () => -a(),
  '+': (a) => a,
  '!': (a) => () => (a() === 0 ? 1 : 0),
  '~': (a) => () => -Math.trunc(a()) - 1,
};

/** A function's `length` is its number of arguments; `min` and `max` also take more. */
export const FUNCTIONS: Record<string, (...values: number[]) => number> = {
  abs: Math.abs,
  acos: Math.acos,
  acosh: Math.acosh,
  asin: Math.asin,
  asinh: Math.asinh,
  atan: Math.atan,
  atan2: Math.atan2,
  atanh: Math.atanh,
  cbrt: Math.cbrt,
  cdiv: (a, b) => Math.ceil(a / b),
  ceil: Math.ceil,
  clamp: (x, low, high) => Math.min(Math.max(x, low), high),
  cos: Math.cos,
  cosh: Math.cosh,
  exp: Math.exp,
  exp2: (x) => 2 ** x,
  expm1: Math.expm1,
  fabs: Math.abs,
  floor: Math.floor,
  fmax: Math.max,
  fmin: Math.min,
  fmod: (a, b) => a % b,
  hypot: Math.hypot,
  log: Math.log,
  log10: Math.log10,
  log1p: Math.log1p,
  log2: Math.log2,
  max: Math.max,
  min: Math.min,
  pow: Math.pow,
  // As in C, halves round away from zero.
  round: (x) => Math.sign(x) * Math.round(Math.abs(x)),
  rsqrt: (x) => 1 / Math.sqrt(x),
  sign: Math.sign,
  sin: Math.sin,
  sinh: Math.sinh,
  sqrt: Math.sqrt,
  tan: Math.tan,
  tanh: Math.tanh,
  trunc: Math.trunc,
};

export const VARIADIC_FUNCTIONS = new Set(['min', 'max', 'hypot']);

export const BUILT_IN_CONSTANTS: Record<string, number> = {
  pi: Math.PI,
  PI: Math.PI,
  e: Math.E,
  NaN,
  Infinity,
};
