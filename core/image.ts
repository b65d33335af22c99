import { isFloat, scalarTypeSchema, sizeOf } from './scalar.ts';
import { z } from './zod.ts';

/** 2D images (WGSL's textures) and samplers, as every device and export understands them. */

export const imageFormatSchema = z.object({
  scalar: scalarTypeSchema,
  channels: z.literal([1, 2, 4]),
  /** The kernel sees integers as fractions of their range: 255 in a u8 is 1.0. */
  normalized: z.boolean(),
});
export type ImageFormat = z.infer<typeof imageFormatSchema>;

export const imageAccessSchema = z.enum(['read', 'write', 'read-write']);
export type ImageAccess = z.infer<typeof imageAccessSchema>;

/** What the kernel's reads give and its writes take. */
export const texelSchema = z.enum(['float', 'int', 'uint']);
export type Texel = z.infer<typeof texelSchema>;

/** A buffer of the launch, seen as an image. */
export interface Image extends ImageFormat {
  buffer: string;
  width: number;
  height: number;
  access: ImageAccess;
}

export const FILTERS = ['nearest', 'linear'] as const;
export const ADDRESS_MODES = ['edge', 'border', 'repeat', 'mirror'] as const;

export interface Sampler {
  filter: (typeof FILTERS)[number];
  address: (typeof ADDRESS_MODES)[number];
  /** Coordinates run from 0 to 1, not over pixels. */
  normalized: boolean;
}

export function texelOf({ scalar, normalized }: ImageFormat): Texel {
  if (isFloat(scalar) || normalized) return 'float';
  return scalar.startsWith('u') ? 'uint' : 'int';
}

export function pixelBytes({ scalar, channels }: ImageFormat): number {
  return sizeOf(scalar) * channels;
}

const CHANNEL_ORDERS = { 1: 'r', 2: 'rg', 4: 'rgba' } as const;

/** The names in OpenCL's header, without `CL_`. */
export function openClFormat(format: ImageFormat): { order: string; type: string } {
  const { scalar, channels, normalized } = format;
  const order = CHANNEL_ORDERS[channels].toUpperCase();
  if (isFloat(scalar)) return { order, type: scalar === 'f16' ? 'HALF_FLOAT' : 'FLOAT' };
  const [asFraction, asInteger] = scalar.startsWith('u')
    ? ['UNORM', 'UNSIGNED']
    : ['SNORM', 'SIGNED'];
  return { order, type: `${normalized ? asFraction : asInteger}_INT${scalar.slice(1)}` };
}

export function openClSampler({ filter, address }: Sampler): { address: string; filter: string } {
  const modes = {
    edge: 'CLAMP_TO_EDGE',
    border: 'CLAMP',
    repeat: 'REPEAT',
    mirror: 'MIRRORED_REPEAT',
  };
  return { address: `ADDRESS_${modes[address]}`, filter: `FILTER_${filter.toUpperCase()}` };
}

export function webGpuFormat({ scalar, channels, normalized }: ImageFormat): string {
  const sign = scalar.startsWith('u') ? 'u' : 's';
  const kind = isFloat(scalar) ? 'float' : sign + (normalized ? 'norm' : 'int');
  return CHANNEL_ORDERS[channels] + scalar.slice(1) + kind;
}

/** Undefined for packed and reordered formats, which no buffer's type and shape describe. */
export function parseWebGpuFormat(name: string): ImageFormat | undefined {
  const [, order = '', bits = '', kind = ''] =
    /^(r|rg|rgba)(8|16|32)(float|[us]norm|[us]int)$/.exec(name) ?? [];
  const scalar = kind.charAt(0).replace('s', 'i') + bits;
  const format = { scalar, channels: order.length, normalized: kind.endsWith('norm') };
  return imageFormatSchema.safeParse(format).data;
}

/** WebGPU has no border, so a launch that asks for one is refused before this. */
export function webGpuSampler({ filter, address }: Sampler): Record<string, string> {
  const mode =
    address === 'mirror' ? 'mirror-repeat' : address === 'repeat' ? address : 'clamp-to-edge';
  return { magFilter: filter, minFilter: filter, addressModeU: mode, addressModeV: mode };
}
