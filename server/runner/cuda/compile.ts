import type { Build, Program } from '../../../core/device.ts';
import { parsePtx } from '../../../ptx/parse/parse.ts';
import type { Module } from '../../../ptx/parse/syntax.ts';
import { explain } from '../../../ptx/explain.ts';
import { readKernels, type CompiledKernel } from '../../../ptx/signatures.ts';
import { writtenPtx, type CompiledPtx } from '../../../ptx/simulator.ts';
import { joinBuilds, type CudaOutput, type CudaRequest } from '../../compilers/cuda-request.ts';

export type CompileCuda = (requests: CudaRequest[]) => CudaOutput[];

export interface CudaProgram extends Program {
  compiled: CompiledKernel[];
  debugBuild: Module;
  /** A cubin, or PTX that the user wrote. */
  image: Uint8Array;
}

/** The signatures come from the debug build, and the code that runs from the optimised one. */
function bothBuilds(
  compile: CompileCuda,
  { defines, kernelNames }: Build,
  optimised: 'ptx' | 'cubin',
): CudaOutput[] {
  return compile(
    (['debug', optimised] as const).map((output) => ({ output, defines, kernelNames })),
  );
}

export function compilePtx(compile: CompileCuda, build: Build): CompiledPtx {
  return writtenPtx(build) ?? joinBuilds(bothBuilds(compile, build, 'ptx'));
}

export function buildForCard(compile: CompileCuda, build: Build): CudaProgram {
  const written = writtenPtx(build);
  const outputs = written ? [] : bothBuilds(compile, build, 'cubin');
  const { debugPtx, instances, diagnostics, ptxFile, compiler } = written ?? joinBuilds(outputs);
  try {
    const debugBuild = parsePtx(debugPtx);
    const compiled = readKernels(debugBuild, instances);
    const image = outputs[1]?.code ?? new TextEncoder().encode(debugPtx);
    return {
      kernels: compiled.map((kernel) => kernel.signature),
      diagnostics,
      compiler,
      compiled,
      debugBuild,
      image,
    };
  } catch (error) {
    throw explain(error, { module: undefined, files: build.files, ptxFile });
  }
}
