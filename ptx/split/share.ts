import type { LaunchFacts } from '../program/ir.ts';
import type { IsSame } from './pages.ts';

/**
 * A long launch is split between threads, and still ends as if its blocks had run in order.
 *
 * A partner runs later blocks on its own copy of the memory, and marks each byte that they touch. If the
 * blocks before them changed none of those bytes, the copy was as good as the real thing, and its
 * bytes are taken over. Otherwise its work is dropped, and those blocks run again in their turn.
 */

/** A module: what `linkPtx` takes, and the region of each variable where that is not the usual one. */
export interface Code {
  texts: string[];
  own: number;
  variableRegions?: number[];
}

export interface KernelCode {
  code: Code;
  symbol: string;
}

/** One partner's work. All of it can be posted to another thread. */
export interface Share extends KernelCode {
  facts: LaunchFacts;
  /** Each region that has bytes, as it was before any of these blocks, by its number. They lie in shared memory. */
  regions: Map<number, Uint8Array>;
  /** The partner starts at the block `from`, and stops before `to` or when it is told to. */
  from: number;
  to: number;
  /** One shared word, from `STATE`. */
  state: Int32Array;
  /** Given to a partner that has finished early. What its first share left holds all the same. */
  isSecond?: boolean;
}

export const STATE = { offered: 0, running: 1, stopped: 2, finished: 3 } as const;

export interface Done {
  /** The first block that was not run. */
  end: number;
  /**
   * Each region as the partner left it, and all ones for each byte that it read or wrote. They lie
   * in its own memory, and hold until its next share.
   */
  regions: Map<number, { bytes: Uint8Array; marks: Uint8Array }>;
}

/** Threads that can run shares. */
export interface Partners {
  /** How many can each have a copy of this much memory. */
  countFor(bytes: number): number;
  /** A long launch with this much memory is likely, so they may as well load. */
  expect(bytes: number): void;
  /** A share of this kernel is likely, so those that have loaded may as well generate its code. */
  prepare(kernel: KernelCode): void;
  /** Undefined where the blocks cannot run apart, as when one prints, faults or waits for another. */
  run(partner: number, share: Share): Promise<Done | undefined>;
  /** A run is over. */
  dismiss(): void;
  isSame: IsSame;
}
