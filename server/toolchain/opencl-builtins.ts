import { join } from 'node:path';
import { OPENCL_TARGET } from '../compilers/clang.ts';
import { OPENCL_BUILTINS, ROOT } from '../paths.ts';
import { runTool } from './command.ts';
import { withProgress } from './progress.ts';
import { buildIfStale } from './stamp.ts';

const SOURCE = 'server/compilers/clang/builtins.cl';

/** As bitcode, what a kernel does not call costs its build nothing. */
export async function buildOpenClBuiltins(clang: string): Promise<void> {
  const command = [
    ...[clang, ...OPENCL_TARGET, '-cl-std=CL2.0', '-cl-no-stdinc', '-include', 'opencl-c-base.h'],
    ...['-O2', '-emit-llvm', '-c', join(ROOT, SOURCE), '-o', OPENCL_BUILTINS],
  ];
  const step = {
    name: 'builtins',
    sources: [SOURCE],
    settings: command,
    outputs: [OPENCL_BUILTINS],
  };
  await buildIfStale(step, () =>
    withProgress("Building OpenCL's built-ins for the simulator", () => runTool(command)),
  );
}
