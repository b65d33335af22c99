import { RunFailure, type Diagnostic } from '../../core/diagnostics.ts';
import type { Measures } from '../../core/launch/bind-file.ts';
import { planBuffers } from '../../core/launch/buffers.ts';
import { LaunchData } from '../../core/launch/data.ts';
import { neededFor } from '../../core/launch/names.ts';
import type { Launch } from '../../core/launch/schema.ts';
import { launchScope, type FileShape } from '../../core/launch/scope.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import type { PlaygroundFile } from '../../core/playground.ts';
import type { Kernel } from '../../core/signature.ts';

/** Reads a launch's files as a run would, away from the page's thread. */

export interface PreviewRequest {
  launch: Launch;
  files: PlaygroundFile[];
  kernels: Kernel[] | undefined;
}

export interface Preview {
  supplied?: FileShape;
  measures?: Measures;
  diagnostics: Diagnostic[];
}

onmessage = ({ data: { launch, files, kernels } }: MessageEvent<PreviewRequest>) => {
  const data = new LaunchData(launch, files, DEFAULT_LIMITS).useKernels(kernels ?? []);
  const scope = launchScope(launch, DEFAULT_LIMITS, () => undefined, data);
  const previews = new Map<string, Preview>();
  for (const [name, spec] of Object.entries(launch.buffers ?? {})) {
    if (!spec.file) continue;
    const preview: Preview = { diagnostics: [] };
    previews.set(name, preview);
    try {
      preview.supplied = data.shapeOf(name);
      const constants = scope.constantNames
        .filter((constant) => neededFor(constant, launch).has(name))
        .map((constant) => [constant, scope.constant(constant)!] as const);
      preview.measures = { shape: scope.shape(name), constants: Object.fromEntries(constants) };
      if (spec.type === 'struct' && !kernels) continue;
      const buffer = planBuffers({ ...launch, buffers: { [name]: spec } }, scope, data).get(name)!;
      if (buffer.byteLength <= DEFAULT_LIMITS.deviceMemory) buffer.initial();
      preview.diagnostics = data.fileOf(name).diagnostics;
    } catch (error) {
      if (!(error instanceof RunFailure)) throw error;
      preview.diagnostics = error.diagnostics;
    }
  }
  postMessage(previews);
};
