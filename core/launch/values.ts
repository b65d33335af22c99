import { launchError } from '../diagnostics.ts';
import { compileExpression, type Scope } from '../expression/compile.ts';
import { random, seedFor } from '../expression/random.ts';
import {
  converterTo,
  describeRange,
  elementCount,
  type Scalar,
  type ScalarType,
} from '../scalar.ts';
import { formatCount, plural } from '../wording.ts';
import type { Quantity } from './schema.ts';

/** A string that is only an integer keeps all its digits, which a double would not past 2^53. */
export function compileExact(source: Quantity, field: string, scope: Scope): () => Scalar {
  if (typeof source === 'string' && /^\s*(?:-?\d{16,20}|0x[\da-f]{14,16})\s*$/i.test(source)) {
    const exact = BigInt(source);
    return () => exact;
  }
  return compileExpression(source, field, scope);
}

export function outOfRange(field: string, value: Scalar, type: ScalarType, where = ''): Error {
  const message = `${value}${where} does not fit in ${type} (${describeRange(type)}).`;
  return launchError(field, message, 'out-of-range');
}

export interface BufferLayout {
  name: string;
  type: ScalarType;
  shape: readonly number[];
}

export type ElementSource = (index: number) => Scalar;

/** A `fill` or an `expect`, as the stored value of each element. */
export function compileElements(
  { name, type, shape }: BufferLayout,
  source: Quantity | Quantity[],
  field: string,
  outer: Scope,
): ElementSource {
  const count = elementCount(shape);
  const columns = shape.at(-1)!;
  const rows = shape.at(-2) ?? 1;
  const seed = seedFor(name);
  let index = 0;
  let draws = 0;
  const scope: Scope = {
    ...outer,
    random: () => random(seed, index, draws++),
    variables: {
      i: () => index,
      row: () => Math.floor(index / columns) % rows,
      col: () => index % columns,
    },
  };

  let compute: () => Scalar;
  if (Array.isArray(source)) {
    if (source.length !== count) {
      const has = `has ${plural(source.length, 'value')}`;
      throw launchError(field, `${has}, but the shape holds ${formatCount(count)}.`);
    }
    const listed = source.map((value, at) => compileExact(value, `${field}[${at}]`, scope));
    compute = () => listed[index]!();
  } else {
    compute = compileExact(source, field, scope);
  }

  const convert = converterTo(type);
  return (element) => {
    index = element;
    draws = 0;
    const value = compute();
    const stored = convert(value);
    if (stored === undefined) throw outOfRange(field, value, type, ` (element ${element})`);
    return stored;
  };
}
