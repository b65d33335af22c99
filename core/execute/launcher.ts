import type { Device } from '../device.ts';
import type { RunEvent, StepTiming } from '../events.ts';
import type { PlannedCall } from '../launch/steps.ts';

const LARGEST_BATCH = 1024;
const QUICK_BATCH_MS = 20;

/** Makes a schedule's calls. Quick kernels are queued in growing batches; slow ones report one by one. */
export class Launcher {
  /** Of the kernels alone, as the device timed them. */
  totalMs = 0;
  private readonly steps = new Map<string, StepTiming>();
  private next = 0;
  private size = 1;

  constructor(
    private readonly device: Device,
    private readonly calls: readonly PlannedCall[],
  ) {}

  /** Goes on until `end` calls have finished. */
  async *launchUpTo(end: number): AsyncGenerator<RunEvent> {
    while (this.next < end) {
      for (const step of await this.launchBatch(end)) yield { type: 'step', step: { ...step } };
    }
  }

  async timeAll(): Promise<number> {
    while (this.next < this.calls.length) await this.launchBatch(this.calls.length);
    return this.totalMs;
  }

  /** Gives the steps whose totals it changed. */
  private async launchBatch(end: number): Promise<Set<StepTiming>> {
    const { device, steps, next, size } = this;
    const batch = this.calls.slice(next, Math.min(end, next + size));
    const startedAt = performance.now();
    for (const call of batch) device.launch(call);
    const times = await device.finish();
    this.next += batch.length;
    const quick = performance.now() - startedAt < QUICK_BATCH_MS;
    // A batch that a frame cut short says nothing about larger ones.
    this.size = quick
      ? Math.min(Math.max(size, 2 * batch.length), LARGEST_BATCH)
      : Math.ceil(batch.length / 2);

    const changed = new Set<StepTiming>();
    batch.forEach(({ path, kernel, global, threads }, index) => {
      const step = steps.get(path) ?? { path, kernel, global, threads, launches: 0, ms: 0 };
      step.launches++;
      step.ms += times[index]!;
      this.totalMs += times[index]!;
      steps.set(path, step);
      changed.add(step);
    });
    return changed;
  }
}
