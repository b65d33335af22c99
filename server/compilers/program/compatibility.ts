import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { diagnostic, type Diagnostic, type Place } from '../../../core/diagnostics.ts';
import type { ProgramFlags } from '../../../core/program/flags.ts';
import { firstMention } from '../../../core/program/mentions.ts';
import { headersOf } from '../../../core/program/outline.ts';
import type { SourceFile } from '../../../core/source/files.ts';
import { formatCudaVersion, type CudaToolkit } from '../../toolchain/cuda.ts';

/** What it takes for a program of another year, or one in HIP, to build with this toolkit. */

export interface Adapted<Value> {
  value: Value;
  notes: Diagnostic[];
}

/** Parts of include/lanewise/removed.h that take over names or cost time, so only a source that needs one has it. */
const OPTIONAL_PARTS: Record<string, RegExp> = {
  PROPERTIES:
    /(?:\.|->)\s*(?:clockRate|memoryClockRate|deviceOverlap|kernelExecTimeoutEnabled|computeMode|maxTexture1DLinear|singleToDoublePrecisionPerfRatio|cooperativeMultiDeviceLaunch)\b/,
  WARP: /\b__(?:shfl(?:_up|_down|_xor)?|ballot|any|all)\s*\(/,
  TEXTURES: /\btexture\s*</,
  THRUST: /\bthrust\s*::\s*(?:identity|unary_function|binary_function)\b/,
  CUB: /\bcub\s*::\s*(?:Sum|Max|Min|Equality)\b/,
  CONTEXT: /\bcuCtxCreate\s*\((?:(?!cuCtxCreate)[^,;])*?,[^,;]*,[^,;)]*\)/,
};

/** Compilers warn of nothing that a system header's macro expands to, so these are found by their patterns. */
const MACRO_ADVICE: Record<string, string> = {
  WARP: 'Cards since Volta have no shuffles or votes without a mask: use __shfl_sync and its kin today.',
  CONTEXT: "CUDA 13's cuCtxCreate takes a second argument, which may be NULL.",
};

export function compatibilityMacros(
  files: readonly SourceFile[],
  isHip: boolean,
  { version }: CudaToolkit,
): Adapted<string[]> {
  const needed = Object.entries(OPTIONAL_PARTS).flatMap(([part, pattern]) => {
    const place = firstMention(files, pattern);
    return place && (part !== 'CONTEXT' || version >= 13000) ? [{ part, place }] : [];
  });
  return {
    value: needed.map(({ part }) => `-DLANEWISE_OLD_${part}`),
    // HIP's shuffles never had a mask.
    notes: needed.flatMap(({ part, place }) =>
      part in MACRO_ADVICE && !isHip ? [removalNote(MACRO_ADVICE[part]!, place)] : [],
    ),
  };
}

function removalNote(advice: string, place: Place): Diagnostic {
  return diagnostic(
    'note',
    'removed-api',
    `${advice} Lanewise's compatibility header keeps it working.`,
    place,
  );
}

/** The header marks each of its names as deprecated, so the compiler finds their uses. One note is made of each kind. */
export function withCompatibilityNotes(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const told = new Set<string>();
  return diagnostics.flatMap((entry) => {
    const advice = /\[lanewise: (.*?)\]/.exec(entry.message)?.[1];
    if (!advice) return [entry];
    if (entry.file === null || told.size === told.add(advice).size) return [];
    const { file, line, column } = entry;
    return [removalNote(advice, { file, line, column })];
  });
}

/** `wanted` is the architecture in the flags. Without a card, any from the toolkit's oldest to the simulator's will do. */
export function chooseArchitecture(
  wanted: number | undefined,
  device: { architecture: number; isSimulated: boolean },
  { version }: CudaToolkit,
): Adapted<number> {
  const oldest = version >= 13000 ? 75 : 50;
  const isTooOld = wanted !== undefined && wanted < oldest;
  const isFit = wanted && device.isSimulated && !isTooOld && wanted <= device.architecture;
  const value = isFit ? wanted : device.architecture;
  if (wanted === undefined || wanted === value) return { value, notes: [] };
  const reason = isTooOld
    ? `CUDA ${formatCudaVersion(version)} no longer compiles for sm_${wanted}`
    : `The flags ask for sm_${wanted}, which this device is not`;
  const message = `${reason}, so the program was built for sm_${value}.`;
  return { value, notes: [diagnostic('note', 'architecture', message)] };
}

export function chooseStandard(
  { cppStandard: wanted }: ProgramFlags,
  files: readonly SourceFile[],
): Adapted<number> {
  const usesCccl = headersOf(files).some((path) =>
    /^(?:thrust|cub|cuda)\/|^cooperative/.test(path),
  );
  const oldest = usesCccl ? 17 : 11;
  if (wanted === undefined || wanted >= oldest) return { value: wanted ?? 17, notes: [] };
  const message = `The headers that it includes need C++${oldest}, so the program was built with -std=c++${oldest}.`;
  return { value: oldest, notes: [diagnostic('note', 'standard', message)] };
}

/** Most of HIP is CUDA under another prefix. include/hip/hip_runtime.h has the rest. */
export function hipNames(files: readonly SourceFile[], { includes }: CudaToolkit): string {
  const headers = ['cuda_runtime.h', 'cuda_runtime_api.h', 'driver_types.h', 'texture_types.h'];
  const known = new Set(
    headers.flatMap(
      (name) => readFileSync(join(includes[0]!, name), 'utf8').match(/\bcuda[A-Z]\w*/g) ?? [],
    ),
  );
  const used = new Set(files.flatMap(({ text }) => text.match(/(?<=\bhip)[A-Z]\w*/g) ?? []));
  return [...used]
    .filter((name) => known.has(`cuda${name}`))
    .map((name) => `#ifndef hip${name}\n#define hip${name} cuda${name}\n#endif\n`)
    .join('');
}
