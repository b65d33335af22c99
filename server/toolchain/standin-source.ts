import { describeError } from '../../ptx/host/errors.ts';

/**
 * Writes the part of the stand-in library that only forwards. Each function gets the declaration
 * that the toolkit's own headers give it, so it is right for whichever release is installed.
 */

const CUDA_HEADERS = `#include <cuda.h>
#include <cuda_runtime_api.h>
extern "C" cudaError_t cudaProfilerStart(void);
extern "C" cudaError_t cudaProfilerStop(void);
`;

/** Once preprocessed, this also shows the symbol that the headers map each name to. */
export function probeSource(names: readonly string[]): string {
  return CUDA_HEADERS + names.map((name) => `LANEWISE_SYMBOL ${name};\n`).join('');
}

function forwarders(preprocessed: string): [symbol: string, definition: string][] {
  const wanted = new Set([...preprocessed.matchAll(/LANEWISE_SYMBOL (\w+)/g)].map(([, s]) => s));
  const declarations = preprocessed.matchAll(
    /\b(cudaError_t|CUresult)\s+(\w+)\s*\(([^;{]*)\)\s*;/g,
  );
  return [...declarations].flatMap(([, status, symbol = '', list = '']) => {
    if (!wanted.has(symbol)) return [];
    const parameters = list.split(',').map((parameter) => parameter.replace(/=[^]*/, '').trim());
    const names = parameters.flatMap((each) => (each === 'void' ? [] : (/\w+$/.exec(each) ?? [])));
    const call = `forward(${['__func__', ...names].join(', ')})`;
    return [
      [symbol, `${status} ${symbol}(${parameters.join(', ')}) { return ${status}(${call}); }`],
    ];
  });
}

function errorTexts(preprocessed: string, type: string): Record<'names' | 'strings', string> {
  const body = new RegExp(`enum\\s+${type}\\s*\\{([^}]*)\\}`).exec(preprocessed)![1]!;
  const entries = [...body.matchAll(/(\w+)\s*=\s*(\d+)/g)];
  const names = new Map(entries.map(([, name, code]) => [Number(code), name!]));
  const cases = (textOf: (code: number, name: string) => string): string => {
    const all = [...names].map(([code, name]) => `case ${code}: return "${textOf(code, name)}";`);
    return `switch (error) {\n${all.join('\n')}\n}`;
  };
  return {
    names: cases((_, name) => name),
    strings: cases((code, name) => describeError(code)?.text ?? name),
  };
}

/** `variants` are the preprocessed probe, as it is and for per-thread default streams. */
export function forwardingSource(variants: readonly string[]): string {
  const runtime = errorTexts(variants[0]!, 'cudaError');
  const driver = errorTexts(variants[0]!, 'cudaError_enum');
  const lookUps = (['Name', 'String'] as const).map((kind) => {
    const key = kind === 'Name' ? 'names' : 'strings';
    return `
static const char* runtime${kind}(int error) { ${runtime[key]} return "unrecognized error code"; }
static const char* driver${kind}(int error) { ${driver[key]} return nullptr; }
const char* cudaGetError${kind}(cudaError_t error) { return runtime${kind}(error); }
CUresult cuGetError${kind}(CUresult error, const char** text) {
  return (*text = driver${kind}(error)) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}`;
  });
  return `${CUDA_HEADERS}#include "channel.h"
using lanewise::standin::forward;
extern "C" {
${[...new Map(variants.flatMap(forwarders)).values(), ...lookUps].join('\n')}
}
`;
}
