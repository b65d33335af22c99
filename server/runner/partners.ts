import threads, { type Worker } from 'node:worker_threads';
import type { Done, KernelCode, Partners, Share } from '../../ptx/split/share.ts';
import type { SimulatorThreads } from './messages.ts';
import { isSame } from './same-bytes.ts';

/** A thread's own heap and code, besides its copy of the buffers, their marks and the copy that it starts from. */
const BYTES_EACH = 512 * 1024 ** 2;
const COPIES_EACH = 3;
/** With the heap's 8 MiB. Filling this much leaves the other cores idle for as long as a thread takes to load. */
const LARGE_BYTES = 24 * 1024 ** 2;

interface Thread {
  worker: Worker;
  /** It answers in order. */
  awaited: ((done: Done | undefined) => void)[];
  isGone: boolean;
}

/** Threads of this runner, started when a launch first needs them or soon may. */
export class ThreadPartners implements Partners {
  readonly isSame = isSame;
  private readonly started = new Map<number, Thread>();

  constructor(private readonly allowed: SimulatorThreads) {}

  countFor(bytes: number): number {
    const { count, spareBytes } = this.allowed;
    return Math.min(count - 1, Math.floor(spareBytes / (BYTES_EACH + COPIES_EACH * bytes)));
  }

  expect(bytes: number): void {
    const count = bytes < LARGE_BYTES ? 0 : this.countFor(bytes);
    for (let partner = 0; partner < count; partner++) this.threadOf(partner);
  }

  prepare(kernel: KernelCode): void {
    for (const { worker } of this.started.values()) worker.postMessage(kernel);
  }

  run(partner: number, share: Share): Promise<Done | undefined> {
    const thread = this.threadOf(partner);
    if (thread.isGone) return Promise.resolve(undefined);
    thread.worker.postMessage(share);
    return new Promise((resolve) => thread.awaited.push(resolve));
  }

  dismiss(): void {
    for (const { worker } of this.started.values()) void worker.terminate();
    this.started.clear();
  }

  private threadOf(partner: number): Thread {
    if (!this.started.has(partner)) this.started.set(partner, start());
    return this.started.get(partner)!;
  }
}

function start(): Thread {
  const worker = new threads.Worker(new URL('partner.cjs', import.meta.url));
  const thread: Thread = { worker, awaited: [], isGone: false };
  const end = (): void => {
    thread.isGone = true;
    for (const resolve of thread.awaited.splice(0)) resolve(undefined);
  };
  worker.on('message', (done: Done | undefined) => thread.awaited.shift()?.(done));
  worker.on('error', end).on('exit', end);
  return thread;
}
