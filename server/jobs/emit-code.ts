import { failure, type Outcome } from '../../core/diagnostics.ts';
import type { Job } from '../../core/job.ts';
import { overLimit } from '../../core/limits.ts';
import type { RunRequest } from '../../core/playground.ts';
import { extensionOf } from '../../core/source/language.ts';
import { joinBuilds, type CudaOutput, type CudaRequest } from '../compilers/cuda-request.ts';
import type { CudaCompiler } from '../compilers/cuda.ts';
import { readResources } from '../compilers/disassemble.ts';
import { withPlainFileNames } from '../compilers/file-names.ts';
import type { EventSink } from './supervise.ts';

/** Needs no runner, so a room that simulates in its browsers costs the server only the compiler's time. */
export async function emitCode(
  job: Job,
  { listFor: architecture, ...options }: NonNullable<RunRequest['emitPtx']>,
  compiler: CudaCompiler,
  { signal, sink }: { signal: AbortSignal; sink: EventSink },
): Promise<Outcome> {
  if (extensionOf(job.files[0]!.name) !== '.cu')
    throw failure('unsupported', 'file-type', 'Only a .cu file compiles to PTX.');
  const clock = new AbortController();
  const expire = (): void =>
    clock.abort(overLimit('compileSeconds', job.limits, 'Compiling took too long.'));
  const timer = setTimeout(expire, Math.min(job.limits.compileSeconds * 1000, 2 ** 31 - 1));
  const stop = AbortSignal.any([signal, clock.signal]);
  // No driver has to load a listing, so any toolkit that knows the architecture will do.
  const card = architecture ? { architecture, driverRelease: Infinity } : undefined;
  const build = (output: CudaRequest['output']): Promise<CudaOutput> =>
    compiler.compile(job, { ...options, output }, card, stop);
  try {
    const outputs = await Promise.all([build(card ? 'cubin' : 'debug'), build('ptx')]);
    const { diagnostics, ...code } = joinBuilds(outputs);
    for (const diagnostic of diagnostics) void sink({ type: 'diagnostic', diagnostic });
    if (!card) void sink({ type: 'ptx', code });
    else {
      const [{ code: cubin, log = '', instances }] = outputs;
      const machineCode = await compiler.disassemble(cubin, stop);
      const sass = machineCode === undefined ? null : withPlainFileNames(machineCode, job.files);
      void sink({
        type: 'listing',
        listing: { ptx: code.ptx, sass, kernels: readResources(log, instances) },
      });
    }
    return 'ok';
  } finally {
    clearTimeout(timer);
  }
}
