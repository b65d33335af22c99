import type { Device } from '../device.ts';
import { launchError, type Outcome } from '../diagnostics.ts';
import type { RunEvent, StepTiming } from '../events.ts';
import type { Job } from '../job.ts';
import type { Buffers, PlannedBuffer } from '../launch/buffers.ts';
import type { Launch } from '../launch/schema.ts';
import type { PlannedCall, Schedule } from '../launch/steps.ts';
import type { Language } from '../source/language.ts';
import { didYouMean } from '../wording.ts';
import { download } from './download.ts';
import { measure } from './measure.ts';

export interface Plan {
  buffers: Buffers;
  schedule: Schedule;
  symbols: [symbol: string, source: PlannedBuffer][];
}

const LARGEST_BATCH = 1024;
const QUICK_BATCH_MS = 20;

export function planSymbols(launch: Launch, buffers: Buffers, language: Language): Plan['symbols'] {
  return Object.entries(launch.symbols ?? {}).map(([symbol, name]) => {
    const field = `symbols.${symbol}`;
    if (language !== 'cuda') {
      throw launchError(field, 'only CUDA has symbols. Pass the buffer as an argument instead.');
    }
    const buffer = buffers.get(name);
    if (buffer) return [symbol, buffer];
    throw launchError(field, `there is no buffer ${name}.${didYouMean(name, buffers.keys())}`);
  });
}

/** Uploads, launches, downloads and checks. */
export async function* runPlan(
  device: Device,
  plan: Plan,
  job: Job,
): AsyncGenerator<RunEvent, Outcome> {
  const startedAt = performance.now();
  const { calls } = plan.schedule;
  for (const buffer of plan.buffers.values()) await device.allocate(buffer.name, buffer.byteLength);
  yield { type: 'timing', name: 'uploadMs', ms: await upload(device, plan) };

  yield { type: 'phase', phase: 'run' };
  let kernelMs = 0;
  for await (const steps of launchAll(device, calls)) {
    for (const step of steps.changed) yield { type: 'step', step: { ...step } };
    kernelMs = steps.totalMs;
  }
  yield { type: 'timing', name: 'kernelMs', ms: kernelMs };

  yield { type: 'phase', phase: 'download' };
  const allRight = yield* download(device, plan, job);

  if (job.repeat > 0) {
    yield { type: 'phase', phase: 'measure' };
    const runOnce = async (): Promise<number> => {
      await upload(device, plan);
      let totalMs = 0;
      for await (const steps of launchAll(device, calls)) totalMs = steps.totalMs;
      return totalMs;
    };
    device.mute?.(true);
    try {
      yield* measure(runOnce, job.repeat, startedAt + job.limits.runSeconds * 1000);
    } finally {
      device.mute?.(false);
    }
  }
  return allRight ? 'ok' : 'mismatch';
}

// Initial values of large buffers are worked out again when needed, so the host holds one at a time.
const KEEP_INITIAL_BYTES = 128 << 20;

/** Gives the time of the copies alone, without working out the fills. */
async function upload(device: Device, { buffers, symbols }: Plan): Promise<number> {
  let ms = 0;
  for (const buffer of buffers.values()) {
    const bytes = buffer.initial();
    const startedAt = performance.now();
    await device.write(buffer.name, bytes);
    ms += performance.now() - startedAt;
    if (buffer.byteLength > KEEP_INITIAL_BYTES) buffer.forgetInitial();
  }
  for (const [symbol, buffer] of symbols) await device.writeSymbol?.(symbol, buffer.initial());
  return ms;
}

/** Quick kernels are queued in growing batches; slow ones report one by one. */
async function* launchAll(
  device: Device,
  calls: readonly PlannedCall[],
): AsyncGenerator<{ changed: Set<StepTiming>; totalMs: number }> {
  const steps = new Map<string, StepTiming>();
  let totalMs = 0;
  for (let next = 0, size = 1; next < calls.length;) {
    const batch = calls.slice(next, next + size);
    const startedAt = performance.now();
    for (const call of batch) device.launch(call);
    const times = await device.finish();
    next += batch.length;
    const quick = performance.now() - startedAt < QUICK_BATCH_MS;
    size = quick ? Math.min(size * 2, LARGEST_BATCH) : Math.ceil(size / 2);

    const changed = new Set<StepTiming>();
    batch.forEach(({ path, kernel, global, threads }, index) => {
      const step = steps.get(path) ?? { path, kernel, global, threads, launches: 0, ms: 0 };
      step.launches++;
      step.ms += times[index]!;
      totalMs += times[index]!;
      steps.set(path, step);
      changed.add(step);
    });
    yield { changed, totalMs };
  }
}
