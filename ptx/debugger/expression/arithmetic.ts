import { f16round } from '@petamoriken/float16';
import { isFloat, type Scalar, type ScalarType } from '../../../core/scalar.ts';
import { scalarValueType } from '../../../core/signature.ts';
import type { CType } from '../../debug/c-types.ts';
import { INT, Unavailable, UNSIGNED } from './values.ts';

/** C's conversions and operators on numbers. 64-bit integers are bigints. */

export type Numeric = CType & { kind: 'scalar' };

export const LONG = scalarValueType('long', 'i64');
const UNSIGNED_LONG = scalarValueType('unsigned long', 'u64');
export const FLOAT = scalarValueType('float', 'f32');
export const DOUBLE = scalarValueType('double', 'f64');
const RANKED = [INT, UNSIGNED, LONG, UNSIGNED_LONG, FLOAT, DOUBLE];

/** The usual arithmetic conversions; of one type, its promotion. */
export function commonType(...types: Numeric[]): Numeric {
  const rankOf = ({ scalar }: Numeric): number =>
    RANKED.findIndex((type) => type.scalar === (scalar === 'f16' ? 'f32' : scalar));
  return RANKED[Math.max(0, ...types.map(rankOf))]!;
}

const word = (value: Scalar): number =>
  typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : value;
const whole = (value: Scalar): bigint =>
  typeof value === 'bigint' ? value : BigInt(Number.isFinite(value) ? Math.trunc(value) : 0);

export const CONVERSIONS: Record<ScalarType, (value: Scalar) => Scalar> = {
  i8: (value) => (word(value) << 24) >> 24,
  u8: (value) => word(value) & 0xff,
  i16: (value) => (word(value) << 16) >> 16,
  u16: (value) => word(value) & 0xffff,
  i32: (value) => word(value) | 0,
  u32: (value) => word(value) >>> 0,
  i64: (value) => BigInt.asIntN(64, whole(value)),
  u64: (value) => BigInt.asUintN(64, whole(value)),
  f16: (value) => f16round(Number(value)),
  f32: (value) => Math.fround(Number(value)),
  f64: Number,
};

export const COMPARISONS: Record<string, (a: Scalar, b: Scalar) => boolean> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
};

type Operation = (a: number, b: number) => number;

function divisor<Value extends Scalar>(value: Value): Value {
  if (Number(value) === 0) throw new Unavailable('division by zero');
  return value;
}

/** Written for numbers, but JavaScript's operators take two bigints as well. */
const FLOATS: Record<string, Operation> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};
const INTEGERS: Record<string, Operation> = {
  ...FLOATS,
  '/': (a, b) => a / divisor(b),
  '%': (a, b) => a % divisor(b),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};

function shift(operator: string, { size }: Numeric): (a: Scalar, b: Scalar) => Scalar {
  return (a, b) => {
    if (b < 0 || b >= 8 * size) throw new Unavailable(`a shift by ${b} is undefined`);
    return operator === '<<' ? BigInt(a) << BigInt(b) : BigInt(a) >> BigInt(b);
  };
}

/** For operands that are of the type already. Undefined if C has no such operator for it. */
export function operation(
  operator: string,
  type: Numeric,
): ((a: Scalar, b: Scalar) => Scalar) | undefined {
  const convert = CONVERSIONS[type.scalar];
  const table = isFloat(type.scalar) ? FLOATS : INTEGERS;
  const exact = table === INTEGERS && operator === '*' && type.size === 4 ? Math.imul : undefined;
  const isShift = table === INTEGERS && (operator === '<<' || operator === '>>');
  const apply = isShift ? shift(operator, type) : (exact ?? table[operator]);
  return apply && ((a, b) => convert(apply(a as number, b as number)));
}

/** A literal's type and value. Undefined if it is not one. */
export function readLiteral(text: string): [Numeric, Scalar] | undefined {
  const character = /^'(\\?)(.)'$/.exec(text);
  if (character) {
    const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r', 0: '\0' };
    const [, escaped, letter = ''] = character;
    return [INT, ((escaped && escapes[letter]) || letter).charCodeAt(0)];
  }
  const [, digits, suffix = ''] =
    /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)([ul]*)$/i.exec(text) ?? [];
  if (digits !== undefined) {
    const value = BigInt(digits.replace(/^0(?=\d)/, '0o'));
    const fits = ({ scalar, size }: Numeric): boolean =>
      BigInt(CONVERSIONS[scalar](value)) === value &&
      (size === 8 || !/l/i.test(suffix)) &&
      (/u/i.test(suffix) ? scalar.startsWith('u') : scalar !== 'u32' || digits.startsWith('0'));
    const type = RANKED.slice(0, 4).find(fits);
    return type && [type, CONVERSIONS[type.scalar](value)];
  }
  const [, number, single] = /^((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(f?)$/i.exec(text) ?? [];
  if (number === undefined) return undefined;
  return single ? [FLOAT, Math.fround(Number(number))] : [DOUBLE, Number(number)];
}
