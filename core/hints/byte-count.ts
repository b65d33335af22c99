import type { Diagnostic } from '../diagnostics.ts';
import { formatCount, plural } from '../wording.ts';
import type { Sources } from './source.ts';

/** A number of elements, given where a number of bytes is wanted. */

export interface ElementType {
  name: string;
  size: number;
}

const SIZES: [RegExp, number][] = [
  [/\b(?:u?char|u?int8_t|bool|byte)\d?$/, 1],
  [/\b(?:u?short|u?int16_t|_*half|(?:__)?nv_bfloat16)\d?$/, 2],
  [/\b(?:double|u?long|u?longlong|u?int64_t|size_t)(?: int)?\d?$/, 8],
  [/\b(?:float|u?int|unsigned|u?int32_t)\d?$/, 4],
];

const EXTERN_SHARED =
  /\b(?:extern\s+__shared__|__shared__\s+extern)\s+(?:__align__\([^)]{0,80}\)+\s*|volatile\s+){0,3}([\w:]+(?:\s+[\w:]+){0,4}?)\s+(\w+)\s*\[\s*\]/;

/** A kernel's `extern __shared__` array. Undefined where it has none, or its type is not a built-in one. */
export function dynamicSharedArray(
  sources: Sources,
  kernel: string,
): { variable: string; type: ElementType } | undefined {
  const found =
    EXTERN_SHARED.exec(sources.kernel(kernel)?.body ?? '') ?? sources.find(EXTERN_SHARED);
  const [, written = '', variable] = found ?? [];
  const name = written === 'T' ? (/<\s*([^,>]+)/.exec(kernel)?.[1] ?? '') : written;
  const size = sizeOfType(name);
  return variable && size ? { variable, type: { name, size } } : undefined;
}

/** For CUDA's built-in types. */
export function sizeOfType(name: string): number | undefined {
  const [, size] = SIZES.find(([pattern]) => pattern.test(name)) ?? [];
  return size && size * Number(/[a-z]([2-4])$/.exec(name)?.[1] ?? 1);
}

/** Whether a size's expression shows that its author thought of bytes. */
export function mentionsBytes(expression: string, { size }: Pick<ElementType, 'size'>): boolean {
  const factor = `\\*\\s*${size}\\b|\\b${size}\\s*\\*|<<\\s*${Math.log2(size)}\\b`;
  return /sizeof|bytes/i.test(expression) || new RegExp(factor).test(expression);
}

/** For a block's shared memory: it has a byte for each thread or for each of something, but not an element. */
export function looksLikeCount(
  expression: string,
  bytes: number,
  threads: number,
  type: ElementType,
): boolean {
  if (type.size <= 1 || bytes === 0 || mentionsBytes(expression, type)) return false;
  const isByThread = threads <= bytes && bytes < threads * type.size;
  return isByThread || bytes % type.size !== 0 || /^\s*[A-Za-z_]\w*\s*(?:;|$)/.test(expression);
}

export function overranShared(diagnostics: readonly Diagnostic[], variable: string): boolean {
  return diagnostics.some(
    ({ code, message, finding }) =>
      code === 'out-of-bounds' &&
      (finding?.variable === variable || /\b(?:shared|local) memory\b/.test(message)),
  );
}

export function describeRoom(what: string, bytes: number, { name, size }: ElementType): string {
  const held = Math.floor(bytes / size);
  return `${what} counts bytes, not elements: ${plural(bytes, 'byte')} hold only ${formatCount(held)} of ${name}.`;
}

export function timesSize(expression: string, size: string | number): string {
  return `${/[-+?]|<<|>>/.test(expression) ? `(${expression})` : expression} * ${size}`;
}
