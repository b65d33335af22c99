import type { Triple } from '../../core/device.ts';

/** A launch goes to the GPU in slices, since browsers and drivers end work that takes a few seconds. */

/** Fewer leave most of a GPU idle, and take no less time. */
export const FEWEST_THREADS = 1 << 13;
const USUAL_MS = 100;
const LONGEST_MS = 500;
const MOST_GROWTH = 8;
/** A shorter launch is not worth a second compilation. */
const LEAN_FROM_MS = 10;
const FIRST_LAPS = 1 << 12;
const MOST_LAPS = 1 << 30;

/** Learns how much of one kernel makes a slice. */
export class Pace {
  threads = FEWEST_THREADS;
  /** Set where even the smallest slice takes too long, so that threads must be paused on their way. */
  needsPauses = false;
  /** Of the last slice, unless that printed. */
  private msEach = 0;
  private targetMs: number | undefined;
  /** What all the threads of a slice may go round one loop. */
  private laps = FIRST_LAPS * FEWEST_THREADS;

  /** How often a thread may go round each loop before a slice of that many gives up. */
  lapsFor(threads: number): number {
    return Math.min(Math.ceil(this.laps / Math.max(threads, FEWEST_THREADS)), MOST_LAPS);
  }

  /** Whether the lean variant should run a launch of that many threads. */
  prefersLean(threads: number): boolean {
    return threads > FEWEST_THREADS && threads * this.msEach > LEAN_FROM_MS;
  }

  /** A lean slice had something to report. */
  doubted(): void {
    this.msEach = 0;
    this.threads = FEWEST_THREADS;
  }

  finished(threads: number, ms: number, hasPrinted: boolean): void {
    this.msEach = hasPrinted ? 0 : ms / threads;
    // Where the first slice is slow, it is each thread that is, and more of them at once may cost nothing.
    this.targetMs ??= Math.min(Math.max(2 * ms, USUAL_MS), LONGEST_MS);
    const fitting = threads * Math.min(this.targetMs / ms, MOST_GROWTH);
    this.threads = Math.max(fitting, ms < this.targetMs / 2 ? this.threads : FEWEST_THREADS);
  }

  gaveUp(threads: number, ms: number): void {
    const growth = Math.min(LONGEST_MS / ms, MOST_GROWTH);
    if (growth >= 2 && this.lapsFor(threads) < MOST_LAPS) this.laps *= growth;
    else if (threads > FEWEST_THREADS) this.threads = Math.max(threads / 4, FEWEST_THREADS);
    else this.needsPauses = true;
  }
}

/** How many rounds the next turn of paused blocks gets, from how long the last one took. */
export function nextRounds(rounds: number, ms: number, most: number): number {
  return Math.min(Math.ceil(rounds * Math.min(USUAL_MS / ms, MOST_GROWTH)), most);
}

/** The largest box of blocks from `origin` on that are next in order: part of a row, whole rows, or whole planes. */
export function sliceFrom(
  grid: Triple,
  origin: Triple,
  mostBlocks: number,
  longestSide: number,
): Triple {
  const size: Triple = [1, 1, 1];
  let room = mostBlocks;
  for (const axis of [0, 1, 2] as const) {
    size[axis] = Math.max(1, Math.min(Math.floor(room), grid[axis] - origin[axis], longestSide));
    if (size[axis] < grid[axis]) break;
    room /= size[axis];
  }
  return size;
}
