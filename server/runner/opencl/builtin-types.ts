import { sizeOf, type ScalarType } from '../../../core/scalar.ts';
import { scalarValueType, type ValueType } from '../../../core/signature.ts';

const SCALARS: Record<string, ScalarType> = {
  char: 'i8',
  uchar: 'u8',
  short: 'i16',
  ushort: 'u16',
  int: 'i32',
  uint: 'u32',
  long: 'i64',
  ulong: 'u64',
  half: 'f16',
  float: 'f32',
  double: 'f64',
};

function vectorOf(element: ValueType, scalar: ScalarType, count: number): ValueType {
  const stride = sizeOf(scalar);
  // A vector of three takes the room of four.
  const size = stride * (count === 3 ? 4 : count);
  return { kind: 'array', name: `${element.name}${count}`, size, element, count, stride };
}

/** OpenCL C's scalars and vectors, by name. */
export const BUILTIN_TYPES: ReadonlyMap<string, ValueType> = new Map(
  Object.entries(SCALARS)
    .flatMap(([name, scalar]) => {
      const element = scalarValueType(name, scalar);
      return [element, ...[2, 3, 4, 8, 16].map((count) => vectorOf(element, scalar, count))];
    })
    .map((type) => [type.name, type]),
);
