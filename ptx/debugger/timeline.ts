import { flatIndex } from '../../core/indices.ts';
import { Fault } from '../machine/fault.ts';
import { perform } from '../machine/interpreter.ts';
import { AT } from '../machine/memory.ts';
import type { Warp } from '../machine/warp.ts';
import type { Checkpoint } from './checkpoints.ts';
import type { Place } from './places.ts';
import type { Replay, Watch } from './replay.ts';
import { roundOf, timeAt, warpOf, type Time } from './time.ts';

/** A time at which a thread does something. */
export interface Position {
  time: Time;
  /** Its block's number in the grid and its own in the block. */
  block: number;
  thread: number;
  /** Why the debugger is here, where that is not plain. */
  note?: string | undefined;
}

/** `edge` marks where a search gives up: the start or the end of the thread that it follows. */
export type Found = Position & { edge?: 'start' | 'end' };
export type Search = (report: (found: Found) => void) => Watch;

/** The warp that was broken off, just before an instruction. */
export interface Running {
  warp: Warp;
  place: Place;
}

export class Paused extends Error {}

/** Thrown through the scheduler to leave a round. It is made once, since a stack trace is slow. */
const LEAVE = new Error('a replay was broken off');
const BREATH_MS = 25;

export function positionOf(warp: Warp, lane: number, time: Time): Position {
  return { time, block: warp.group.serial, thread: 32 * warp.index + lane };
}

/**
 * Time travel, from two moves. A search replays rounds and reports a time. A seek replays a round up to
 * a time and breaks it off there. A round that was broken off is never resumed, only run again.
 */
export class Timeline {
  /** Set from outside to end a long move, which then throws `Paused`. */
  isPausing = false;
  /** Known once a replay has come to it. */
  fault: (Position & { error: Fault }) | undefined;
  /** The furthest that the run has been taken, and whether it ends there. */
  extent = { round: 0, work: 0, isEnd: false };
  /** Where the machine stands, if that is at a time that was sought. */
  stop: { time: Time; running: Running | undefined } | undefined;
  private breathAt = 0;
  private canPause = true;

  /** `breathe` lets other things happen during a long move. */
  constructor(
    private readonly replay: Replay,
    private readonly breathe: () => Promise<void>,
  ) {}

  /** Runs from a checkpoint for as long as `goesOn` says, or until the run ends or a watch leaves. */
  async run(from: Checkpoint, round: number, goesOn: () => boolean, watch: Watch): Promise<void> {
    const { replay } = this;
    this.stop = undefined;
    replay.rewind(from, round);
    this.breathAt = Math.max(this.breathAt, performance.now() + BREATH_MS / 5);
    try {
      while (!replay.isDone && goesOn()) {
        if (replay.advance(watch) < this.breathAt) continue;
        this.noteExtent();
        await this.breathe();
        this.breathAt = performance.now() + BREATH_MS;
        if (this.isPausing && this.canPause) throw new Paused();
      }
    } catch (error) {
      if (error instanceof Fault) this.noteFault(error);
      else if (error !== LEAVE) throw error;
    } finally {
      this.noteExtent();
    }
  }

  /** For a short move that must end at a position. */
  async surely<T>(move: () => Promise<T>): Promise<T> {
    this.canPause = false;
    return move().finally(() => (this.canPause = true));
  }

  /** Brings the machine to the start of a round, unless the run ends first. */
  async goToRound(round: number): Promise<void> {
    const { replay } = this;
    const checkpoint = replay.checkpoints.latest((each) => each.round <= round);
    await this.run(checkpoint, round, () => replay.progress.round < round, {});
  }

  /** Runs one round, and gives up at once if `watch` calls `leave`. */
  async inRound(round: number, watch: (leave: () => never) => Watch): Promise<void> {
    const { replay } = this;
    await this.goToRound(round);
    if (replay.progress.round !== round || !replay.isBetweenRounds) return;
    replay.checkpoint();
    const checkpoint = replay.checkpoints.latest((each) => each.round <= round);
    const leave = (): never => {
      throw LEAVE;
    };
    await this.run(checkpoint, round, () => replay.progress.round === round, watch(leave));
  }

  /** The first that is reported after a time, or else the fault that ends the run. */
  async after(time: Time, search: Search): Promise<Found | undefined> {
    let best: Found | undefined;
    const watch = search((found) => {
      if (found.edge === 'start' || found.time <= time || (best && best.time <= found.time)) return;
      best = found;
      // A visit looks ahead, so something earlier in its block may still be reported.
      if (!watch.follows) throw LEAVE;
    });
    const leave = (warp: Warp): void => {
      watch.leave?.(warp);
      if (best) throw LEAVE;
    };
    const round = roundOf(Math.ceil(time));
    await this.goToRound(round);
    const checkpoint = this.replay.checkpoints.latest((each) => each.round <= round);
    await this.run(checkpoint, round, () => true, { ...watch, leave });
    const { fault } = this;
    return fault && (!best || best.time >= fault.time) ? fault : best;
  }

  /** The last that is reported before a time. It replays one stretch between checkpoints after another. */
  async before(time: Time, search: Search): Promise<Found | undefined> {
    const { replay } = this;
    let best: Found | undefined;
    const watch = search((found) => {
      if (found.edge !== 'end' && found.time < time && (!best || found.time >= best.time))
        best = found;
    });
    const visit: Watch['visit'] = (warp, block, start) => {
      if (start >= time) throw LEAVE;
      watch.visit?.(warp, block, start);
    };
    for (let end = roundOf(time) + 1; !best && end > 0;) {
      const checkpoint = replay.checkpoints.latest(({ round }) => round < end);
      const { round } = checkpoint;
      await this.run(checkpoint, round, () => replay.progress.round < end, { ...watch, visit });
      end = round;
    }
    return best;
  }

  /** False if no instruction has this time, or if the run faults before it. */
  async seek(time: Time): Promise<boolean> {
    const { replay } = this;
    if (this.stop?.time === time) return true;
    let running: Running | undefined;
    const index = warpOf(time);
    replay.checkpoints.anchor = roundOf(time);
    await this.inRound(roundOf(time), (leave) => ({
      follows: (warp) => warp.index === index,
      visit: (warp, block, start) => {
        const place = replay.kernel.places.inBlock[block.pc]![Math.max(0, time - start)];
        if (!place) return;
        warp.memory.words[AT.fuel / 4]! -= block.cost;
        for (const op of block.ops.slice(0, place.firstOp)) perform(op, warp);
        running = { warp, place };
        leave();
      },
    }));
    const isStuck = this.fault?.time === time && this.fault.error.code === 'deadlock';
    if (running || isStuck) this.stop = { time, running };
    return this.stop !== undefined;
  }

  private noteExtent(): void {
    const { round, work } = this.replay.progress;
    const isEnd = this.extent.isEnd || this.replay.isDone || this.fault !== undefined;
    const { extent } = this;
    this.extent = {
      round: Math.max(round, extent.round),
      work: Math.max(work, extent.work),
      isEnd,
    };
  }

  /** The quick tier takes four lanes through many instructions, so a seek may find an earlier fault. */
  private noteFault(error: Fault): void {
    const { replay } = this;
    const { launch, round } = replay.progress;
    const block = flatIndex(error.block, launch.groups);
    const thread = flatIndex(error.thread, launch.threads);
    const group = launch.residentGroups.find(({ serial }) => serial === block)!;
    const { warp } = group.warps[thread >> 5]!;
    const time = error.code === 'deadlock' ? timeAt(round) : replay.timeOf(warp, error.calls[0]!);
    if (!this.fault || time < this.fault.time) this.fault = { time, block, thread, error };
  }
}
