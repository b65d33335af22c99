import type { Format, Rounding } from '../numeric/formats.ts';
import type { Builder } from '../program/builder.ts';
import type { Decoder, Definition } from '../program/decoder.ts';
import type { Word } from '../program/ir.ts';
import {
  eachHalf,
  floatConstant,
  floatPrimitive,
  flushToZero,
  isTiny,
  rectify,
  relation,
  saturate,
  withSign,
  type FloatOperation,
} from './float-ops.ts';

/** PTX ISA, "Floating-Point Instructions" and "Half Precision Floating-Point Instructions". */

export const FLOAT = /^b?f\d/;

interface Context {
  b: Builder;
  format: Format;
  apply: (operation: FloatOperation, ...operands: Word[][]) => Word[];
  keepsNaN: boolean;
}

/** `.approx` and `.full` are rounded to nearest here, which is inside the error that the ISA allows. */
function float(
  arity: number,
  compute: (context: Context, ...operands: Word[][]) => Word[],
): Definition {
  return (d, b) => {
    const type = d.type(FLOAT);
    const format = type.format!;
    const mode: Rounding = d.take('rn', 'rz', 'rm', 'rp') ?? 'rn';
    d.take('approx', 'full');
    const [flushes, saturates, rectifies, keepsNaN] = ['ftz', 'sat', 'relu', 'NaN'].map((name) =>
      d.has(name),
    );
    const flush = (x: Word[]): Word[] => (flushes ? flushToZero(b, format, x) : x);
    const apply: Context['apply'] = (name, ...operands) =>
      b.apply(floatPrimitive(name, format, mode), operands.flat());
    const operands = Array.from({ length: arity }, (_, index) => d.read(index + 1, type));
    if (d.operands.length > arity + 1) throw d.unsupported();
    const result = eachHalf(b, type, operands, (values) => {
      const value = flush(compute({ b, format, apply, keepsNaN: keepsNaN! }, ...values.map(flush)));
      return saturates ? saturate(b, format, value) : rectifies ? rectify(b, format, value) : value;
    });
    d.write(0, result);
  };
}

function direct(operation: FloatOperation, arity: number): Definition {
  return float(arity, ({ apply }, ...operands) => apply(operation, ...operands));
}

function extreme(operation: 'min' | 'max'): Definition {
  return float(2, ({ b, format, apply, keepsNaN }, x, y) => {
    const orElse = (value: Word[], other: Word[]): Word[] =>
      b.select(relation(b, 'eq', format, value, value), value, other);
    return keepsNaN ? apply(operation, x, y) : apply(operation, orElse(x, y), orElse(y, x));
  });
}

function classify(d: Decoder, b: Builder): Word {
  const test = d.need('finite', 'infinite', 'number', 'notanumber', 'normal', 'subnormal');
  const type = d.type(/^f(?:32|64)$/);
  const format = type.format!;
  const size = withSign(b, format, d.read(1, type), b.constant(0));
  const against = (name: 'eq' | 'lt' | 'le', value: number): Word =>
    relation(b, name, format, size, floatConstant(b, format, value));
  if (test === 'finite' || test === 'infinite')
    return against(test === 'finite' ? 'lt' : 'eq', Infinity);
  if (test === 'number') return against('le', Infinity);
  if (test === 'notanumber') return b.not(against('le', Infinity));
  // The ISA counts zero as normal.
  const subnormal = b.op('and', isTiny(b, format, size), b.not(against('eq', 0)));
  return test === 'subnormal' ? subnormal : b.op('and', against('lt', Infinity), b.not(subnormal));
}

export const FLOATS: Partial<Record<string, Definition>> = {
  add: direct('add', 2),
  sub: direct('sub', 2),
  mul: direct('mul', 2),
  div: direct('div', 2),
  fma: direct('fma', 3),
  mad: direct('fma', 3),
  sqrt: direct('sqrt', 1),
  sin: direct('sin', 1),
  cos: direct('cos', 1),
  tanh: direct('tanh', 1),
  lg2: direct('lg2', 1),
  ex2: direct('ex2', 1),
  min: extreme('min'),
  max: extreme('max'),
  rcp: float(1, ({ b, format, apply }, x) => apply('div', floatConstant(b, format, 1), x)),
  rsqrt: float(1, ({ b, format, apply }, x) =>
    apply('div', floatConstant(b, format, 1), apply('sqrt', x)),
  ),
  abs: float(1, ({ b, format }, x) => withSign(b, format, x, b.constant(0))),
  neg: float(1, ({ b, format }, x) => x.with(-1, b.by('xor', x.at(-1)!, format.signBit))),
  copysign: float(2, ({ b, format }, sign, x) => withSign(b, format, x, sign.at(-1)!)),
  testp: (d, b) => d.write(0, [classify(d, b)]),
};
