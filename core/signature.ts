import {
  imageAccessSchema,
  imageFormatSchema,
  texelSchema,
  type ImageAccess,
  type ImageFormat,
  type Texel,
} from './image.ts';
import { scalarTypeSchema, sizeOf, type ScalarType } from './scalar.ts';
import { z } from './zod.ts';

/** A kernel's parameters as its compiler sees them. `name` is a type's spelling in the source. */
export type ValueType = { name: string; size: number } & (
  | { kind: 'scalar'; scalar: ScalarType; boolean?: boolean }
  /** Vectors and matrices are arrays too. */
  | { kind: 'array'; element: ValueType; count: number; stride: number }
  | { kind: 'struct'; fields: Field[] }
  | {
      kind: 'pointer';
      space: 'global' | 'local';
      readOnly: boolean;
      /** The one scalar type that the target consists of; null for `void` and mixed structs. */
      scalar: ScalarType | null;
      targetSize: number;
      /** The target's layout, where it is a struct. */
      struct?: ValueType;
      /** Set where the source fixes the size of the whole buffer. */
      fixedBytes?: number;
    }
  | {
      kind: 'image';
      access: ImageAccess;
      /** Null where the source does not show it. */
      texel: Texel | null;
      /** Set where the source fixes it, as for a storage texture. */
      format?: ImageFormat;
    }
  | { kind: 'sampler' }
  /** 3D images, bit-fields: a launch cannot describe them. */
  | { kind: 'opaque' }
);
export type PointerType = Extract<ValueType, { kind: 'pointer' }>;
export type ImageType = Extract<ValueType, { kind: 'image' }>;

export interface Field {
  name: string;
  offset: number;
  type: ValueType;
}

const count = z.int().nonnegative();
const named = { name: z.string(), size: count };

export const valueTypeSchema: z.ZodType<ValueType> = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({
      ...named,
      kind: z.literal('scalar'),
      scalar: scalarTypeSchema,
      boolean: z.boolean().optional(),
    }),
    z.object({
      ...named,
      kind: z.literal('array'),
      element: valueTypeSchema,
      count,
      stride: count,
    }),
    z.object({
      ...named,
      kind: z.literal('struct'),
      fields: z.array(z.object({ name: z.string(), offset: count, type: valueTypeSchema })),
    }),
    z.object({
      ...named,
      kind: z.literal('pointer'),
      space: z.enum(['global', 'local']),
      readOnly: z.boolean(),
      scalar: scalarTypeSchema.nullable(),
      targetSize: count,
      struct: valueTypeSchema.optional(),
      fixedBytes: count.optional(),
    }),
    z.object({
      ...named,
      kind: z.literal('image'),
      access: imageAccessSchema,
      texel: texelSchema.nullable(),
      format: imageFormatSchema.optional(),
    }),
    z.object({ ...named, kind: z.literal('sampler') }),
    z.object({ ...named, kind: z.literal('opaque') }),
  ]),
);

const parameterSchema = z.object({
  name: z.string(),
  type: valueTypeSchema,
  /** A WGSL binding that takes either a value or a buffer. */
  acceptsBuffer: z.boolean().optional(),
});
export type Parameter = z.infer<typeof parameterSchema>;

export const kernelSchema = z.object({
  name: z.string(),
  parameters: z.array(parameterSchema),
  /** The block size, where the source fixes it. */
  threads: z.tuple([count, count, count]).optional(),
  /** This kernel's own ceiling on threads a block, from its registers or launch bounds. */
  maxThreads: count.optional(),
  staticSharedBytes: count.optional(),
  usesDynamicShared: z.boolean().optional(),
});
export type Kernel = z.infer<typeof kernelSchema>;

export function scalarValueType(name: string, scalar: ScalarType): ValueType & { kind: 'scalar' } {
  return { kind: 'scalar', name, scalar, size: sizeOf(scalar) };
}

/** What a pointer to `target` says of its layout. Pointers in it lose theirs, so a list's is finite. */
export function structPointedTo(target: ValueType): Pick<PointerType, 'struct'> {
  const shallow = (type: ValueType): ValueType => {
    if (type.kind === 'pointer') return { kind: 'opaque', name: type.name, size: type.size };
    if (type.kind === 'array') return { ...type, element: shallow(type.element) };
    if (type.kind !== 'struct') return type;
    return { ...type, fields: type.fields.map((each) => ({ ...each, type: shallow(each.type) })) };
  };
  return target.kind === 'struct' ? { struct: shallow(target) } : {};
}

/** The scalar that every part of `type` is made of, or null where they differ. */
export function uniformScalar(type: ValueType): ScalarType | null {
  if (type.kind === 'scalar') return type.scalar;
  if (type.kind === 'array') return uniformScalar(type.element);
  if (type.kind !== 'struct') return null;
  const scalars = new Set(type.fields.map((field) => uniformScalar(field.type)));
  return scalars.size === 1 ? [...scalars][0]! : null;
}

/** `matmul<32, float>` and `matmul<32,float>` name the same kernel. */
export function sameKernelName(one: string, other: string): boolean {
  return one.replace(/\s+/g, '') === other.replace(/\s+/g, '');
}

export function findKernel(kernels: readonly Kernel[], name: string): Kernel | undefined {
  return kernels.find((kernel) => sameKernelName(kernel.name, name));
}
