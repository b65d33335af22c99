import type { SourceFile } from './files.ts';
import { codeOnly } from './scan.ts';

export type Language = 'cuda' | 'opencl' | 'wgsl';

export const LANGUAGES: Record<Language, { label: string; extension: string }> = {
  cuda: { label: 'CUDA', extension: '.cu' },
  opencl: { label: 'OpenCL C', extension: '.cl' },
  wgsl: { label: 'WGSL', extension: '.wgsl' },
};

export const HOW_TO_DECLARE: Record<Language, string> = {
  cuda: 'Mark a function __global__. For a template, name an instance in the launch, such as matmul<32>.',
  opencl: 'Mark a function __kernel.',
  wgsl: 'Mark a function @compute @workgroup_size(…).',
};

export function extensionOf(name: string): string {
  return /\.[^./]*$/.exec(name)?.[0].toLowerCase() ?? '';
}

export function languageOfFile(name: string): Language | undefined {
  const extension = extensionOf(name);
  if (extension === '.ptx') return 'cuda';
  return (Object.keys(LANGUAGES) as Language[]).find((id) => LANGUAGES[id].extension === extension);
}

export function compilesToPtx(name: string): boolean {
  return ['.cu', '.cl'].includes(extensionOf(name));
}

/** The one language whose kernel marker appears in `text`, if there is exactly one. */
export function languageOfText(text: string): Language | undefined {
  const code = codeOnly(text);
  const markers: [Language, RegExp][] = [
    ['cuda', /\b__global__\b/],
    ['opencl', /\b__kernel\b|\bkernel\s+(?:void|__attribute__)\b/],
    ['wgsl', /@compute\b/],
  ];
  const found = markers.filter(([, marker]) => marker.test(code));
  return found.length === 1 ? found[0]?.[0] : undefined;
}

/** The extension that a file with this text should have, where the text tells. */
export function extensionOfText(text: string): string | undefined {
  if (/^\s*\.version\s+\d/.test(codeOnly(text))) return '.ptx';
  const language = languageOfText(text);
  return language && LANGUAGES[language].extension;
}

export function hasHostMain(file: SourceFile): boolean {
  const code = codeOnly(file.text);
  return [...code.matchAll(/\b(?:int|void|auto|signed|int32_t)\s+main\s*\(|^main\s*\(/gm)].some(
    ({ index }) =>
      !/(?:__global__|kernel)\s+$/.test(code.slice(Math.max(0, index - 40), index)) &&
      languageOfFile(file.name) !== 'wgsl',
  );
}
