import type { ScalarType } from '../../core/scalar.ts';
import { scalarValueType } from '../../core/signature.ts';
import { own } from '../../core/validation.ts';
import { pointerTo, type CType } from './c-types.ts';

const SCALARS: Record<string, ScalarType> = {
  ...{ bool: 'u8', char: 'i8', short: 'i16', int: 'i32', long: 'i64', longlong: 'i64' },
  ...{ uchar: 'u8', ushort: 'u16', uint: 'u32', ulong: 'u64', ulonglong: 'u64' },
  ...{ half: 'f16', __half: 'f16', float: 'f32', double: 'f64', size_t: 'u64', ptrdiff_t: 'i64' },
  ...{ int8_t: 'i8', int16_t: 'i16', int32_t: 'i32', int64_t: 'i64' },
  ...{ uint8_t: 'u8', uint16_t: 'u16', uint32_t: 'u32', uint64_t: 'u64' },
};

const IGNORED =
  /\b(?:const|volatile|struct|class|enum|union|typename|(?:__)?(?:global|local|constant|private))\b|\bstd::/g;

function builtIn(name: string): CType | undefined {
  const words = name.split(' ');
  const sized = words.filter((word) => !/^(?:unsigned|signed|int)$/.test(word)).join('') || 'int';
  const scalar = own<ScalarType>(SCALARS, words.includes('unsigned') ? `u${sized}` : sized);
  if (scalar)
    return { ...scalarValueType(name, scalar), ...(name === 'bool' && { boolean: true }) };

  const [, stem = '', count] = /^(\w+)([1-4])$/.exec(name) ?? [];
  const part = own<ScalarType>(SCALARS, stem);
  if (!part) return undefined;
  const type = scalarValueType(stem, part);
  const members = ['x', 'y', 'z', 'w']
    .slice(0, Number(count))
    .map((axis, index) => ({ name: axis, offset: index * type.size, type }));
  return { kind: 'struct', name, size: members.length * type.size, members };
}

/** The type that a declaration or a cast spells, such as `const unsigned int *`. */
export function typeSpelled(
  text: string,
  named: (name: string) => CType | undefined,
): CType | undefined {
  const name = text.replace(IGNORED, '').replace(/\s+/g, ' ').trim();
  if (!name.endsWith('*')) return name ? (named(name) ?? builtIn(name)) : undefined;
  const target = typeSpelled(name.slice(0, -1), named);
  return target && pointerTo(target);
}
