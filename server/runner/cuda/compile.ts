import type { Build, Program } from '../../../core/device.ts';
import { failure, RunFailure } from '../../../core/diagnostics.ts';
import type { CompilerOnly } from '../../../core/execute/execute.ts';
import { parsePtx } from '../../../ptx/parse/parse.ts';
import type { Module } from '../../../ptx/parse/syntax.ts';
import { readKernels, type CompiledKernel } from '../../../ptx/signatures.ts';
import type { CudaOutput, CudaRequest } from '../../compilers/cuda-request.ts';

export type CompileCuda = (requests: CudaRequest[]) => CudaOutput[];

export interface CudaProgram extends Program {
  compiled: CompiledKernel[];
  debugBuild: Module;
  /** Present when it was asked for. */
  cubin: Uint8Array | undefined;
}

/** The signatures come from the debug build; the code that runs is the optimised cubin. */
export function buildCuda(compile: CompileCuda, build: Build, withCubin: boolean): CudaProgram {
  const { defines, kernelNames } = build;
  const wanted = withCubin ? (['debug', 'cubin'] as const) : (['debug'] as const);
  const outputs = compile(wanted.map((output) => ({ output, defines, kernelNames })));
  for (const { outcome, diagnostics } of outputs) {
    if (outcome !== 'ok') throw new RunFailure(outcome, diagnostics);
  }
  const [debug, optimised] = outputs;
  const debugBuild = parsePtx(new TextDecoder().decode(debug!.code));
  const compiled = readKernels(debugBuild, debug!.instances);
  return {
    kernels: compiled.map((kernel) => kernel.signature),
    diagnostics: (optimised ?? debug!).diagnostics,
    compiled,
    debugBuild,
    cubin: optimised?.code,
  };
}

export function compilerOnly(compile: CompileCuda, reason: string): CompilerOnly {
  return {
    load: async (build) => buildCuda(compile, build, false),
    cannotRun: failure(
      'unsupported',
      'no-device',
      `The source compiles, but it did not run. ${reason}`,
    ),
  };
}
