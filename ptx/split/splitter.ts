import type { Launch } from '../machine/launch.ts';
import { REGION, type Memory } from '../machine/memory.ts';
import { alignUp } from '../program/module-layout.ts';
import { OwnThread, type RunUntil } from './own-thread.ts';
import { merge, overwrite, type IsSame, type Versions } from './pages.ts';
import { STATE, type Done, type Partners, type Share } from './share.ts';

export interface Pace {
  /** How long a launch runs alone, to learn its speed. */
  trialMs: number;
  /** The least work that is worth a partner's start, and what each mebibyte to copy adds to that. */
  leastMs: number;
  msEachMebibyte: number;
}

const USUAL_PACE: Pace = { trialMs: 20, leastMs: 150, msEachMebibyte: 2 };
/** A round is this many times the least work, so that copying is a small part of it. */
const ROUND = 10;
/** Partners that have had a share need not load, but more pages have changed by then, and their marks need clearing. */
const ONCE_STARTED = { least: 1 / 4, eachMebibyte: 2 };

type Kernel = Pick<Share, 'code' | 'symbol' | 'facts'>;

/** Shares out the blocks of one run's long launches; share.ts has the idea. */
export class Splitter {
  private hasShared = false;
  private snapshot = new SharedArrayBuffer(0);
  private readonly met = new Set<string>();
  /** Kernels whose blocks turned out to depend on each other. */
  private readonly whole = new Set<string>();

  constructor(
    private readonly partners: Partners,
    private readonly pace = USUAL_PACE,
  ) {}

  /** Runs a launch to its end. */
  async run(launch: Launch, kernel: Kernel, runUntil: RunUntil): Promise<void> {
    const { trialMs, leastMs, msEachMebibyte } = this.pace;
    const begunAt = performance.now();
    const own = new OwnThread(launch, runUntil, trialMs);
    if (!this.met.has(kernel.symbol)) this.partners.prepare(kernel);
    this.met.add(kernel.symbol);

    while (!launch.isDone && !this.whole.has(kernel.symbol)) {
      const next = launch.finishedBlocks;
      const left = launch.blockCount - next;
      const leftMs = own.msTo(launch.blockCount);
      // The first blocks are slow while the engine compiles, and later ones may be for work of their own.
      const { least, eachMebibyte } = this.hasShared ? ONCE_STARTED : { least: 1, eachMebibyte: 1 };
      const isLong = performance.now() - begunAt >= trialMs && leftMs >= least * leastMs;
      const regions = isLong ? regionsOf(launch.memory) : [];
      const bytes = regions.reduce((sum, each) => sum + alignUp(launch.memory.sizeOf(each), 4), 0);
      const copyMs = (msEachMebibyte * bytes) / 2 ** 20;
      const count = Math.min(this.partners.countFor(bytes), left - 1);
      if (count <= 0) break;
      if (!isLong || leftMs < least * leastMs + eachMebibyte * copyMs) {
        await own.runTo(next + Math.min(next + 1, own.blocksIn(trialMs) || 1));
        continue;
      }
      const even = Math.floor(left / (count + 1));
      const size = Math.min(even, own.blocksIn(ROUND * (leastMs + copyMs)) || 1);
      const work = { ...kernel, regions: this.copy(launch.memory, regions, bytes) };
      const shares = Array.from({ length: count }, (_, partner): Share => {
        const from = next + size * (partner + 1);
        // The last goes on for as long as the others take.
        const to = partner === count - 1 ? launch.blockCount : from + size;
        return { ...work, from, to, state: newState() };
      });
      this.hasShared = true;
      const hasRoomForTwo = this.partners.countFor(2 * bytes) >= count;
      const secondMs = hasRoomForTwo ? ONCE_STARTED.least * leastMs + copyMs : Infinity;
      // The blocks after a partner's may be of quite another length.
      if (await this.runRound(own, shares, secondMs)) await own.measure(launch.blockCount);
      else this.whole.add(kernel.symbol);
    }
    await runUntil(() => false);
  }

  /**
   * Runs the blocks that no partner has, and takes over the rest. False if a partner's work was dropped.
   * A partner that finishes while `secondMs` of this thread's blocks are left gets half of those.
   */
  private async runRound(own: OwnThread, shares: Share[], secondMs: number): Promise<boolean> {
    const { launch } = own;
    const given = shares.map(
      (share, partner) => [share, this.partners.run(partner, share)] as const,
    );
    try {
      const first = shares[0]!;
      await own.runTo(first.from, () => Atomics.load(first.state, 0) === STATE.finished);
      await own.measure(first.from);
      const from = Math.ceil((launch.finishedBlocks + first.from) / 2);
      if (from < first.from && own.msTo(first.from) >= secondMs) {
        const second = { ...first, from, to: first.from, state: newState(), isSecond: true };
        given.unshift([second, this.partners.run(0, second)]);
      }
      for (const [share, result] of given) {
        await own.runTo(share.from);
        const hasStarted = stop(share) !== STATE.offered;
        if (hasStarted && !takeOver(launch, share, await result, this.partners.isSame))
          return false;
      }
      return true;
    } finally {
      for (const [share] of given) stop(share);
    }
  }

  private copy(memory: Memory, regions: number[], bytes: number): Share['regions'] {
    if (this.snapshot.byteLength < bytes) this.snapshot = new SharedArrayBuffer(bytes);
    const copies: Share['regions'] = new Map();
    let at = 0;
    for (const region of regions) {
      const copy = new Uint8Array(this.snapshot, at, memory.sizeOf(region));
      overwrite(copy, memory.contentsOf(region), this.partners.isSame);
      copies.set(region, copy);
      at += alignUp(copy.length, 4);
    }
    return copies;
  }
}

/** Buffers, variables and what `malloc` has given. */
function regionsOf(memory: Memory): number[] {
  return [...memory.names.keys()].slice(REGION.firstVariable).filter((each) => memory.sizeOf(each));
}

function newState(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4));
}

/** Gives the state that the share was in. */
function stop({ state }: Share): number {
  return Atomics.exchange(state, 0, STATE.stopped);
}

function takeOver(
  launch: Launch,
  { from, regions }: Share,
  done: Done | undefined,
  isSame: IsSame,
): boolean {
  if (!done || !launch.isBetweenBlocks || launch.finishedBlocks !== from) return false;
  const versions = [...done.regions].map(([region, { bytes, marks }]): Versions => [
    launch.memory.contentsOf(region),
    regions.get(region)!,
    bytes,
    marks,
  ]);
  const wasFreed = versions.some(([ours, before]) => ours.length !== before.length);
  if (wasFreed || !merge(versions, isSame)) return false;
  launch.skipTo(done.end);
  return true;
}
