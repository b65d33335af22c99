import { ArrayInfo, StructInfo, TemplateInfo, type TypeInfo } from 'wgsl_reflect';
import { parseWebGpuFormat, texelOf, type ImageAccess, type Texel } from '../image.ts';
import { sizeOf, type ScalarType } from '../scalar.ts';
import { scalarValueType, type ValueType } from '../signature.ts';

const SCALARS: readonly string[] = ['f16', 'f32', 'i32', 'u32'];
const SUFFIXES: Record<string, ScalarType> = { h: 'f16', f: 'f32', i: 'i32', u: 'u32' };

function arrayOf(name: string, element: ValueType, count: number, stride: number): ValueType {
  return { kind: 'array', name, size: count * stride, element, count, stride };
}

/** Reflection's view of a type as a layout. An array of no fixed length has a count of 0. */
export function valueTypeOf(type: TypeInfo): ValueType {
  const name = type.getTypeName();
  if (type instanceof StructInfo) {
    const { members, size } = type;
    const fields = members.map((m) => ({
      name: m.name,
      offset: m.offset,
      type: valueTypeOf(m.type),
    }));
    return { kind: 'struct', name, size, fields };
  }
  if (type instanceof ArrayInfo) {
    const { format, count, stride } = type;
    return arrayOf(name, valueTypeOf(format), count, stride);
  }
  if (/^(?:texture|sampler)/.test(type.name)) return textureOrSampler(type);
  const [, base = '', suffix = ''] = /^(vec\d|mat\dx\d|.*)([hfiu]?)$/.exec(type.name) ?? [];
  const format = type instanceof TemplateInfo ? type.format : null;
  const scalar = [SUFFIXES[suffix], format?.name, base].find((each) =>
    SCALARS.includes(each ?? ''),
  );
  const [columns, rows] = base.match(/\d/g)?.map(Number) ?? [];
  if (!scalar || !/^(?:vec|mat|atomic|[fiu]\d)/.test(base))
    return { kind: 'opaque', name, size: 0 };

  const element = scalarValueType(scalar, scalar as ScalarType);
  const width = sizeOf(scalar as ScalarType);
  if (base.startsWith('vec')) return arrayOf(name, element, columns!, width);
  if (!base.startsWith('mat')) return { ...element, name };
  const column = arrayOf(`vec${rows}<${scalar}>`, element, rows!, width);
  return arrayOf(name, column, columns!, (rows === 3 ? 4 : rows!) * width);
}

const TEXELS: Record<string, Texel> = { f32: 'float', i32: 'int', u32: 'uint' };
const ACCESS: Record<string, ImageAccess> = { read: 'read', read_write: 'read-write' };

function textureOrSampler(type: TypeInfo): ValueType {
  const { format: part, access = '' } = type as Partial<TemplateInfo>;
  const named = { name: part ? `${type.name}<${part.name}>` : type.name, size: 0 };
  if (type.name === 'sampler') return { kind: 'sampler', ...named };
  if (type.name === 'texture_2d') {
    return { kind: 'image', ...named, access: 'read', texel: TEXELS[part?.name ?? ''] ?? null };
  }
  const format = type.name === 'texture_storage_2d' && parseWebGpuFormat(part?.name ?? '');
  if (!format) return { kind: 'opaque', ...named };
  return {
    kind: 'image',
    ...named,
    access: ACCESS[access] ?? 'write',
    texel: texelOf(format),
    format,
  };
}

/** The distance between the elements of the array of no fixed length that ends a type. */
export function openEndStride(type: ValueType): number | undefined {
  if (type.kind === 'array' && type.count === 0) return type.stride;
  const last = type.kind === 'struct' ? type.fields.at(-1) : undefined;
  return last && openEndStride(last.type);
}

/** What a storage buffer is made of: an array's element, also where a struct only wraps the array. */
export function elementOf(type: ValueType): ValueType {
  if (type.kind === 'array') return type.element;
  const [only, ...others] = type.kind === 'struct' ? type.fields : [];
  const isWrapper = only?.type.kind === 'array' && only.type.count === 0 && others.length === 0;
  return isWrapper ? elementOf(only.type) : type;
}
