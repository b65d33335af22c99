import type { Argument, DeviceInfo } from '../device.ts';
import { failure, launchError } from '../diagnostics.ts';
import { ADDRESS_MODES, FILTERS, texelOf, type ImageFormat, type Texel } from '../image.ts';
import { isFloat, sizeOf, type ScalarType } from '../scalar.ts';
import type { ImageType } from '../signature.ts';
import { isRecord, own } from '../validation.ts';
import { didYouMean, formatSizes, listNames } from '../wording.ts';
import type { ArgumentContext } from './arguments.ts';
import type { StepContext } from './geometry.ts';
import type { ArgumentValue, BufferSpec, Quantity } from './schema.ts';
import type { BufferLayout } from './values.ts';

/** Image and sampler arguments. A buffer of shape [rows, cols] or [rows, cols, channels] backs an image. */

const TEXELS: Record<Texel, { words: string; types: ScalarType[] }> = {
  float: { words: 'floats', types: ['f32', 'f16', 'u8', 'i8', 'u16', 'i16'] },
  int: { words: 'signed integers', types: ['i32', 'i16', 'i8'] },
  uint: { words: 'unsigned integers', types: ['u32', 'u16', 'u8'] },
};

export function bindImage(
  name: string,
  type: ImageType,
  given: ArgumentValue | undefined,
  { path, buffers }: ArgumentContext,
): Argument {
  const field = `${path}.args.${name}`;
  const options = isRecord(given) ? given : { buffer: given };
  refuseUnknownOptions(options, ['buffer', 'normalized'], field);
  const { buffer: wanted = name } = options;
  const buffer = typeof wanted === 'string' ? buffers.get(wanted) : undefined;
  if (!buffer) {
    const hint = typeof wanted === 'string' ? didYouMean(wanted, buffers.keys()) : '';
    const message = `${name} is ${type.name}, and there is no buffer called ${JSON.stringify(wanted)}.${hint}`;
    throw launchError(field, message, given === undefined ? 'missing-argument' : 'argument-type');
  }
  const normalized = choice(options, 'normalized', [true, false], field);
  const format = formatFor(buffer, { name, type, field }, normalized);
  const [height, width] = buffer.shape as [number, number];
  return { kind: 'image', buffer: buffer.name, width, height, access: type.access, ...format };
}

function formatFor(
  buffer: BufferLayout,
  { name, type, field }: { name: string; type: ImageType; field: string },
  normalized: boolean | undefined,
): ImageFormat {
  const { type: scalar, shape } = buffer;
  const unfit = (part: string, why: string): Error =>
    launchError(
      `buffers.${buffer.name}.${part}`,
      `${name} is ${type.name}, ${why}`,
      'image-format',
    );
  const channels = shape.length === 2 ? 1 : shape.length === 3 ? shape[2] : undefined;
  const fixed = type.format;
  if (
    (channels !== 1 && channels !== 2 && channels !== 4) ||
    (fixed && fixed.channels !== channels)
  ) {
    const shapes = (fixed ? [fixed.channels] : [1, 2, 4]).map((count) =>
      count === 1 ? '[rows, cols]' : `[rows, cols, ${count}]`,
    );
    const needs = `so it needs the shape ${listNames(shapes, 'or')}`;
    throw unfit('shape', `${needs}, but ${buffer.name} is [${shape.join(', ')}].`);
  }
  const texels = type.texel ? [TEXELS[type.texel]] : Object.values(TEXELS);
  const types = fixed ? [fixed.scalar] : [...new Set(texels.flatMap((texel) => texel.types))];
  if (!types.includes(scalar)) {
    const use = type.texel && !fixed ? `and is used as ${TEXELS[type.texel].words}, ` : '';
    throw unfit('type', `${use}so it needs ${listNames(types, 'or')}, not ${scalar}.`);
  }

  const canNormalize = !isFloat(scalar) && sizeOf(scalar) <= 2;
  if (canNormalize && normalized === undefined && type.texel === null) {
    const form = `{ "buffer": "${buffer.name}", "normalized": true }`;
    const message = `the source does not show whether ${name} is used as floats or as integers. Give ${form} for floats, or false for integers.`;
    throw launchError(field, message, 'image-format');
  }
  const format: ImageFormat = {
    scalar,
    channels,
    normalized: canNormalize && (normalized ?? type.texel === 'float'),
  };
  if (normalized && !canNormalize) {
    throw launchError(`${field}.normalized`, `is for 8 and 16-bit integers, not ${scalar}.`);
  }
  if (fixed && texelOf(format) !== type.texel) {
    throw launchError(`${field}.normalized`, `does not agree with ${type.name}.`);
  }
  return format;
}

export function bindSampler(
  name: string,
  given: ArgumentValue | undefined,
  { path, language }: StepContext,
): Argument {
  const field = `${path}.args.${name}`;
  if (given !== undefined && !isRecord(given)) {
    const message = `${name} is a sampler, so it takes an object such as { "filter": "linear", "address": "repeat" }, not ${JSON.stringify(given)}.`;
    throw launchError(field, message, 'argument-type');
  }
  const options = given ?? {};
  refuseUnknownOptions(options, ['filter', 'address', 'normalized'], field);
  const filter = choice(options, 'filter', FILTERS, field) ?? 'nearest';
  const address = choice(options, 'address', ADDRESS_MODES, field) ?? 'edge';
  if (language === 'wgsl' && address === 'border') {
    throw launchError(`${field}.address`, 'WebGPU has no border. Use edge, repeat or mirror.');
  }
  const mustNormalize = language === 'wgsl' || address === 'repeat' || address === 'mirror';
  const normalized = choice(options, 'normalized', [true, false], field) ?? mustNormalize;
  if (mustNormalize && !normalized) {
    const who = language === 'wgsl' ? 'WGSL' : address;
    throw launchError(`${field}.normalized`, `${who} works only with coordinates from 0 to 1.`);
  }
  return { kind: 'sampler', filter, address, normalized };
}

function refuseUnknownOptions(options: object, known: string[], field: string): void {
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, known) || ` Use ${listNames(known, 'or')}.`;
  throw launchError(`${field}.${unknown}`, `is not a known field.${hint}`, 'unknown-argument');
}

function choice<T extends string | boolean>(
  options: Record<string, unknown>,
  key: string,
  allowed: readonly T[],
  field: string,
): T | undefined {
  const given = own(options, key);
  const value = allowed.find((each) => each === given);
  if (value !== undefined || given === undefined) return value;
  const message = `must be ${listNames(allowed.map(String), 'or')}, not ${JSON.stringify(given)}.`;
  throw launchError(`${field}.${key}`, message, 'argument-type');
}

/** What one argument alone cannot show: the device's limits, and a buffer that is passed twice. */
export function checkImages(
  args: readonly Argument[],
  { path, kernel }: StepContext,
  { name, limits }: Pick<DeviceInfo, 'name' | 'limits'>,
): void {
  args.forEach((image, index) => {
    if (image.kind !== 'image') return;
    const field = `${path}.args.${kernel.parameters[index]!.name}`;
    if (!limits.imageSize) {
      throw failure('unsupported', 'no-images', `${field}: ${name} has no images.`, { field });
    }
    if (image.width > limits.imageSize[0] || image.height > limits.imageSize[1]) {
      const message = `${image.buffer} is ${formatSizes([image.width, image.height])} pixels, but an image on ${name} has at most ${formatSizes(limits.imageSize)}.`;
      throw launchError(`buffers.${image.buffer}.shape`, message, 'image-size');
    }
    const twin = kernel.parameters.find(({ type }, at) => {
      const other = args[at]!;
      if (at === index || !('buffer' in other) || other.buffer !== image.buffer) return false;
      return image.access !== 'read' || (type.kind === 'pointer' && !type.readOnly);
    });
    if (!twin) return;
    const message = `${image.buffer} is also passed as ${twin.name}, and a kernel cannot write one while it uses the other. Use two buffers, and swap them in a loop.`;
    throw launchError(field, message, 'image-alias');
  });
}

/** A buffer for a bare kernel's image: a pattern to read, or blank to write. */
export function inferImage(type: ImageType, shape: Quantity[]): BufferSpec {
  const scalar = type.format?.scalar ?? (type.texel === 'int' ? 'i32' : 'u8');
  const channels = type.format?.channels ?? 4;
  const spec: BufferSpec = {
    type: type.texel === null ? 'f32' : scalar,
    shape: [shape.at(-2) ?? 1, shape.at(-1)!, ...(channels > 1 ? [channels] : [])],
  };
  if (type.access === 'write') return spec;
  // With channels as the last axis, `col` is the channel and `row` is x.
  const bright = spec.type === 'u8' ? 255 : 1;
  const colours = `col == 3 ? ${bright} : (row >> (col + 2)) % 2 * ${bright}`;
  return { ...spec, fill: channels === 4 ? colours : 'i % 100' };
}
