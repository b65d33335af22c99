import type { Device } from '../device.ts';
import { diagnostic, failure, RunFailure, type Outcome, type Warn } from '../diagnostics.ts';
import { failureEvents, type RunEvent } from '../events.ts';
import { withHints, type Launched } from '../hints/launch-hints.ts';
import type { Job } from '../job.ts';
import { checkMemory, planBuffers } from '../launch/buffers.ts';
import { LaunchData } from '../launch/data.ts';
import { checkDisplay, holderOf } from '../launch/display.ts';
import { inferLaunch } from '../launch/infer.ts';
import { kernelSteps, type Launch } from '../launch/schema.ts';
import { evaluateDefines, launchScope } from '../launch/scope.ts';
import { scheduleSteps } from '../launch/steps.ts';
import type { Kernel } from '../signature.ts';
import { HOW_TO_DECLARE } from '../source/language.ts';
import { listNames, messageOf } from '../wording.ts';
import { runAndAnalyse } from './analyse.ts';
import { compileAndExplain } from './compile.ts';
import { planFilm } from './frames.ts';
import { planSymbols, type Plan } from './run.ts';

/** Runs a job on a device. Never throws: whatever happens, the last event is `done`. */
export async function* execute(device: Device, job: Job): AsyncGenerator<RunEvent> {
  const startedAt = performance.now();
  const warnings = new Warnings();
  let ending: Outcome | RunFailure;
  try {
    const plan = yield* compileAndPlan(device, job, warnings.warn);
    yield* warnings.drain();
    ending = plan ? yield* withHints(runAndAnalyse(device, plan, job), device, plan, job) : 'ok';
  } catch (error) {
    ending =
      error instanceof RunFailure ? error : failure('host-error', 'internal', messageOf(error));
  } finally {
    device.release();
  }
  yield* warnings.drain();
  const totalMs = performance.now() - startedAt;
  if (ending instanceof RunFailure) yield* failureEvents(ending, totalMs);
  else yield { type: 'done', outcome: ending, totalMs };
}

/** Gives undefined for a job that only compiles. */
export async function* compileAndPlan(
  device: Pick<Device, 'info' | 'load'>,
  job: Job,
  warn: Warn,
): AsyncGenerator<RunEvent, (Plan & Launched) | undefined> {
  const { files, flags, limits, language } = job;
  yield { type: 'phase', phase: 'compile' };
  const given = job.launch ?? { steps: [] };
  let data = new LaunchData(given, job.data ?? [], limits);
  const defines = evaluateDefines(given, launchScope(given, limits, warn, data));
  const kernelNames = [...new Set(kernelSteps(given.steps).map((step) => step.kernel))];

  const startedAt = performance.now();
  const build = { files, flags, defines, kernelNames };
  const { kernels, diagnostics, compiler } = await compileAndExplain(device, build);
  yield { type: 'timing', name: 'compileMs', ms: performance.now() - startedAt };
  for (const entry of diagnostics) yield { type: 'diagnostic', diagnostic: entry };
  yield { type: 'compiled', kernels, compiler };
  if (job.compileOnly) return undefined;

  yield { type: 'phase', phase: 'upload' };
  const launch = job.launch ?? (yield* infer(kernels, job));
  if (launch !== given) data = new LaunchData(launch, [], limits);
  const scope = launchScope(launch, limits, warn, data.useKernels(kernels));
  for (const name of scope.constantNames) scope.constant(name);
  const buffers = planBuffers(launch, scope, data);
  for (const entry of data.diagnostics) yield { type: 'diagnostic', diagnostic: entry };
  checkMemory(buffers, limits, device.info);
  checkDisplay(launch, warn);
  const animation = job.pictures ? launch.animation : undefined;
  const schedule = scheduleSteps(launch.steps, {
    scope,
    buffers,
    kernels,
    language,
    device: device.info,
    warn,
    watched: animation && holderOf(animation.buffer),
  });
  const film = animation && planFilm(animation, buffers, schedule, limits, warn);
  const symbols = planSymbols(launch, buffers, language);
  return { buffers, schedule, film, symbols, launch, kernels, scope };
}

function* infer(kernels: readonly Kernel[], job: Job): Generator<RunEvent, Launch> {
  const [kernel, ...others] = kernels;
  if (!kernel) {
    const message = `There is no kernel to run. ${HOW_TO_DECLARE[job.language]}`;
    throw failure('launch-error', 'no-kernel', message);
  }
  const launch = inferLaunch(kernel, job.files);
  yield { type: 'inferred', launch };
  const rest = listNames(others.map((other) => other.name));
  const skipped = rest ? ` It does not run ${rest}.` : '';
  const message = `No launch was given, so one was inferred from the signature of ${kernel.name}.${skipped}`;
  yield { type: 'diagnostic', diagnostic: diagnostic('note', 'inferred-launch', message) };
  return launch;
}

/** Launch warnings, each reported once however often a loop repeats it. */
class Warnings {
  private readonly seen = new Set<string>();
  private readonly pending: RunEvent[] = [];

  readonly warn: Warn = (field, code, message) => {
    if (this.seen.has(field + code)) return;
    this.seen.add(field + code);
    const warning = diagnostic('warning', code, `${field}: ${message}`, { field });
    this.pending.push({ type: 'diagnostic', diagnostic: warning });
  };

  drain(): RunEvent[] {
    return this.pending.splice(0);
  }
}
