import { failure } from '../diagnostics.ts';
import type { Job } from '../job.ts';
import { LaunchData } from '../launch/data.ts';
import { evaluateDefines, launchScope } from '../launch/scope.ts';
import type { Kernel } from '../signature.ts';
import { reflect, wgslModule } from '../wgsl/reflect.ts';
import { messageOf } from '../wording.ts';

/** Signatures where there is no WebGPU to compile with. A mistake that reflection does not meet shows in the page. */
export function readWgslKernels({
  files,
  launch = { steps: [] },
  data = [],
  limits,
}: Job): Kernel[] {
  const scope = launchScope(launch, limits, () => undefined, new LaunchData(launch, data, limits));
  const defines = evaluateDefines(launch, scope);
  try {
    return reflect(wgslModule(files).code, defines).entryPoints.map(({ signature }) => signature);
  } catch (error) {
    const message = `${files[0]!.name} cannot be read as WGSL: ${messageOf(error)}`;
    throw failure('compile-error', 'reflection', message);
  }
}
