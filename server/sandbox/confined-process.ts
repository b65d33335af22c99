import type { ChildProcess } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import type { Duplex } from 'node:stream';

export interface Exit {
  /** As a shell reports it: 128 plus the number of a signal. */
  status: number;
  overMemory: boolean;
}

const MEMORY_POLL_MS = 250;
const running = new Set<ConfinedProcess>();
process.once('exit', () => running.forEach((child) => child.kill()));

/** A process that leads a group of its own, so that all its descendants end with it. */
export class ConfinedProcess {
  /** Settles once the process has ended. Its channels may still hold data. */
  readonly exited: Promise<Exit>;
  private overMemory = false;

  constructor(
    private readonly child: ChildProcess,
    memoryBytes: number,
  ) {
    running.add(this);
    // A broken channel means that the process died, which `exited` reports.
    for (const channel of child.stdio) channel?.on('error', () => undefined);
    // A resource limit holds for each process alone; this holds their sum.
    const watch = setInterval(() => {
      if (child.pid === undefined || residentBytes(child.pid) <= memoryBytes) return;
      this.overMemory = true;
      this.kill();
    }, MEMORY_POLL_MS).unref();

    this.exited = new Promise((resolve) => {
      const end = (status: number): void => {
        this.kill();
        running.delete(this);
        clearInterval(watch);
        resolve({ status, overMemory: this.overMemory });
      };
      child.once('error', () => end(127));
      child.once('exit', (code, signal) => end(signal ? 128 + constants.signals[signal] : code!));
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  channel(descriptor: number): Duplex {
    return this.child.stdio[descriptor] as Duplex;
  }

  kill(): void {
    if (this.child.pid === undefined || !running.has(this)) return;
    try {
      process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // The whole group has gone already.
    }
  }

  /**
   * Waits for a program that runs once. If the signal aborts, it is ended and the reason is thrown.
   * A byte on `statusChannel` is taken as its exit status, with no wait for the exit itself.
   */
  async finish(
    mostOutput: number,
    mostErrors: number,
    signal: AbortSignal,
    statusChannel?: number,
  ): Promise<{ stdout: Buffer; stderr: Buffer; exit: Exit }> {
    const stop = (): void => this.kill();
    signal.addEventListener('abort', stop);
    const [stdout, stderr, exit] = await Promise.all([
      this.collect(1, mostOutput),
      this.collect(2, mostErrors),
      statusChannel === undefined ? this.exited : this.reportedExit(statusChannel),
    ]);
    signal.removeEventListener('abort', stop);
    signal.throwIfAborted();
    return { stdout, stderr, exit };
  }

  private reportedExit(descriptor: number): Promise<Exit> {
    return new Promise((resolve) => {
      this.channel(descriptor).once('data', ([status]: Buffer) =>
        resolve({ status: status!, overMemory: this.overMemory }),
      );
      void this.exited.then(resolve);
    });
  }

  /** Everything on a channel, once it closes. Past `most` bytes the process is ended. */
  async collect(descriptor: number, most: number): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    const channel = this.channel(descriptor);
    channel.on('data', (chunk: Buffer) => {
      if (size <= most) chunks.push(chunk);
      size += chunk.length;
      if (size > most) this.kill();
    });
    await new Promise((resolve) => channel.once('close', resolve).once('end', resolve));
    return Buffer.concat(chunks);
  }
}

/** A process and all below it. Where there is no /proc, the process alone. */
export function processTree(pid: number): number[] {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return [pid, ...children.map(Number).flatMap(processTree)];
  } catch {
    return [pid];
  }
}

function residentBytes(root: number): number {
  let kibibytes = 0;
  for (const pid of processTree(root)) {
    try {
      const status = readFileSync(`/proc/${pid}/status`, 'utf8');
      for (const [, size] of status.matchAll(/^Rss(?:Anon|Shmem):\s*(\d+)/gm)) {
        kibibytes += Number(size);
      }
    } catch {
      // It ended while the tree was being read.
    }
  }
  return kibibytes * 1024;
}
