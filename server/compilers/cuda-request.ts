import { RunFailure, type Diagnostic, type Outcome } from '../../core/diagnostics.ts';
import { buildOptionsSchema } from '../../core/playground.ts';
import { z } from '../../core/zod.ts';
import type { CompiledPtx } from '../../ptx/simulator.ts';

/** What a runner adds to its job's files and flags when it asks the server to compile them. */
export const cudaRequestSchema = buildOptionsSchema.extend({
  /** `debug` is unoptimised PTX with DWARF; `cubin` is machine code for one architecture. */
  output: z.enum(['debug', 'ptx', 'cubin']),
});
export type CudaRequest = z.infer<typeof cudaRequestSchema>;

export interface CudaOutput {
  outcome: Outcome;
  diagnostics: Diagnostic[];
  /** The symbol of each template instance. */
  instances: Record<string, string>;
  code: Uint8Array;
  /** Of a cubin: what ptxas said. */
  log?: string;
  /** Its name and release. */
  compiler?: string;
}

/** Takes the debug build and then the optimised one. Throws if either failed. */
export function joinBuilds(outputs: readonly CudaOutput[]): CompiledPtx {
  for (const { outcome, diagnostics } of outputs) {
    if (outcome !== 'ok') throw new RunFailure(outcome, diagnostics);
  }
  const [debug, optimised] = outputs as [CudaOutput, CudaOutput];
  const [debugPtx, ptx] = outputs.map(({ code }) => new TextDecoder().decode(code)) as [
    string,
    string,
  ];
  const { diagnostics, compiler } = optimised;
  return { ptx, debugPtx, instances: debug.instances, diagnostics, compiler };
}
