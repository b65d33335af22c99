import type { DeviceInfo, Triple } from '../device.ts';
import { failure } from '../diagnostics.ts';
import { planSymbols } from '../execute/run.ts';
import type { Job } from '../job.ts';
import { planBuffers } from '../launch/buffers.ts';
import { LaunchData } from '../launch/data.ts';
import { inferLaunch } from '../launch/infer.ts';
import { evaluateDefines, launchScope } from '../launch/scope.ts';
import { scheduleSteps } from '../launch/steps.ts';
import type { Playground } from '../playground.ts';
import type { Kernel } from '../signature.ts';
import { LaunchFormulas } from './launch-formulas.ts';
import { outlineBuffers } from './outline-buffers.ts';
import { outlineSteps } from './outline-steps.ts';
import type { Outline } from './outline.ts';

const ANY: Triple = [Infinity, Infinity, Infinity];

/** The device is whichever the export meets, so its limits are for that driver to enforce. */
const ANY_DEVICE: Pick<DeviceInfo, 'name' | 'limits'> = {
  name: 'a device',
  limits: {
    threadsPerBlock: Infinity,
    threads: ANY,
    groups: ANY,
    sharedBytes: Infinity,
    bufferBytes: Infinity,
    imageSize: [Infinity, Infinity],
  },
};

/** Checks the launch as a run would, and throws the same `RunFailure` for a mistake in it. */
export function makeOutline(
  job: Job,
  kernels: readonly Kernel[],
  { title, notes = '' }: Pick<Playground, 'title' | 'notes'>,
): Outline {
  const { files, flags, language, limits } = job;
  if (!job.launch && !kernels[0])
    throw failure('launch-error', 'no-kernel', 'There is no kernel to export.');
  const launch = job.launch ?? inferLaunch(kernels[0]!, files);
  const warn = (): void => undefined;
  const data = new LaunchData(launch, job.data ?? [], limits).useKernels(kernels);
  const scope = launchScope(launch, limits, warn, data);
  const defines = evaluateDefines(launch, scope);
  const buffers = planBuffers(launch, scope, data);
  const input = { scope, buffers, kernels, language, device: ANY_DEVICE, warn };
  scheduleSteps(launch.steps, input);

  const formulas = new LaunchFormulas(launch, scope);
  const name = files[0]!.name.replace(/^.*\/|\.[^.]*$/g, '');
  const outline = {
    stem: name.replace(/[^\w-]+/g, '_').replace(/^[_-]+|_+$/g, '') || 'kernel',
    title: title?.trim() ? title : name,
    notes: notes.trim(),
    files,
    flags,
    buffers: outlineBuffers(launch, buffers, data, formulas),
    symbols: planSymbols(launch, buffers, language).map(([symbol, buffer]): [string, string] => [
      symbol,
      buffer.name,
    ]),
    steps: outlineSteps(launch.steps, input, formulas),
  };
  return { ...outline, constants: formulas.constants(defines) };
}
