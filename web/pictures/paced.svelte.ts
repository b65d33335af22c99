import { untrack } from 'svelte';
import type { Work } from '../../core/pictures/work.ts';
import { nextTask } from '../next-task.ts';

const SLICE_MS = 12;

/** Does work in slices, between which the page stays alive. Quick work is done before this returns. */
async function inSlices<T>(
  work: Work<T>,
  deliver: (value: T) => void,
  isWanted: () => boolean,
): Promise<void> {
  for (let until = performance.now() + SLICE_MS; isWanted();) {
    const step = work.next();
    if (step.done) return deliver(step.value);
    if (performance.now() < until) continue;
    await nextTask();
    until = performance.now() + SLICE_MS;
  }
}

export function finishInSlices<T>(work: Work<T>): Promise<T> {
  return new Promise((resolve, reject) => void inSlices(work, resolve, () => true).catch(reject));
}

/**
 * Like `$derived`, for work that may be long. The last value stays until the next is ready. Work that
 * has begun is finished before the newest starts, so that a stream of changes still shows progress.
 */
export class Paced<T> {
  value: T | undefined = $state.raw();
  isBusy = $state(false);
  private waiting: Work<T> | undefined;
  private isAlive = true;

  /** Only what `plan` itself reads is watched: a generator's body runs later. */
  constructor(plan: () => Work<T> | undefined) {
    $effect(() => {
      this.waiting = plan();
      untrack(() => this.startNext());
    });
    $effect(() => () => (this.isAlive = false));
  }

  private startNext(): void {
    const work = this.waiting;
    if (this.isBusy || !work) return;
    this.waiting = undefined;
    this.isBusy = true;
    const deliver = (value: T): void => {
      this.value = value;
      this.isBusy = false;
      this.startNext();
    };
    inSlices(work, deliver, () => this.isAlive).catch((error: unknown) => {
      this.isBusy = false;
      reportError(error);
    });
  }
}
