import type { Texel } from '../../../core/image.ts';
import { kernelCode } from '../../../core/launch/infer.ts';
import type { ValueType } from '../../../core/signature.ts';
import type { SourceFile } from '../../../core/source/files.ts';
import { codeOnly } from '../../../core/source/scan.ts';
import type { OpenClParameterFacts } from '../native.ts';

const TEXELS: Record<string, Texel> = { f: 'float', h: 'float', i: 'int', ui: 'uint' };
const IMAGE_CALL = /\b(?:read|write)_image(f|h|i|ui)\s*\(\s*(\w*)/g;

/** Undefined for any other parameter. */
export function imageOrSampler(
  { name, typeName, access }: OpenClParameterFacts,
  kernel: string,
  files: readonly SourceFile[],
): ValueType | undefined {
  if (typeName === 'sampler_t') return { kind: 'sampler', name: typeName, size: 0 };
  if (typeName !== 'image2d_t') return undefined;
  return { kind: 'image', name: typeName, size: 0, access, texel: texelIn(files, kernel, name) };
}

/**
 * `image2d_t` does not say what its pixels are; the functions called on it do. An image that is
 * only handed to a helper goes by the whole source, where that uses one kind throughout.
 */
function texelIn(files: readonly SourceFile[], kernel: string, image: string): Texel | null {
  const body = kernelCode({ name: kernel }, files);
  const own = [...body.matchAll(IMAGE_CALL)].filter(([, , first]) => first === image);
  const calls =
    own.length > 0 ? own : files.flatMap(({ text }) => [...codeOnly(text).matchAll(IMAGE_CALL)]);
  const [texel, ...others] = new Set(calls.map(([, suffix = '']) => TEXELS[suffix]));
  return texel && others.length === 0 ? texel : null;
}
