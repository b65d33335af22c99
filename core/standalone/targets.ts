import { failure, type RunFailure } from '../diagnostics.ts';
import type { Language } from '../source/language.ts';

/** What a playground can be exported as. The first of a language is its default. */
export const TARGETS = {
  cuda: { language: 'cuda', label: 'CUDA program', needs: 'nvcc and an NVIDIA card' },
  opencl: {
    language: 'opencl',
    label: 'OpenCL C++ program',
    needs: 'a C++17 compiler and an OpenCL driver',
  },
  pyopencl: {
    language: 'opencl',
    label: 'PyOpenCL script',
    needs: 'Python with PyOpenCL and an OpenCL driver',
  },
  html: { language: 'wgsl', label: 'HTML page', needs: 'a browser with WebGPU' },
} satisfies Record<string, { language: Language; label: string; needs: string }>;

export type Target = keyof typeof TARGETS;
export const TARGET_NAMES = Object.keys(TARGETS) as Target[];

export function targetsFor(language: Language): Target[] {
  return TARGET_NAMES.filter((target) => TARGETS[target].language === language);
}

export function cannotExport(why: string, field?: string): RunFailure {
  if (!field) return failure('unsupported', 'not-exportable', why);
  return failure('unsupported', 'not-exportable', `${field}: ${why}`, { field });
}
