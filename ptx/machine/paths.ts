import { FIXED, type Block } from '../program/ir.ts';
import { Fault } from './fault.ts';
import { AT, REGION } from './memory.ts';
import type { Meeting } from './observer.ts';
import { lanesOf, TURN, type Warp } from './warp.ts';

/** Lanes that are at the same place. */
export interface Path {
  pc: number;
  lanes: number;
}

/** Lanes that have run `from` and wait at its exit. */
export interface Waiting extends Path {
  from: Block;
}

/** Small enough for an engine to keep it unboxed. */
export const NO_PC = 0x3fffffff;

/** A turn with this many polls was probably spent waiting for another thread. */
export const SPINNING_POLLS = 16;
/** A wait on plain loads shows no polls, so any lanes that run for this long make way too. */
export const PATIENT_TURNS = 64;

const copy = <T extends Path>(paths: readonly T[]): T[] => paths.map((path) => ({ ...path }));

/** Decides which of a warp's lanes run: they part at branches, and join again at the lowest `pc`. */
export class Paths {
  /** Lanes that have not exited. */
  live = 0;
  private pc = 0;
  /** Highest `pc` first, no two alike. */
  private readonly ready: Path[] = [];
  /** Lanes that made way, and run again when no others can. */
  private yielded: Path[] = [];
  meeting: Meeting[] = [];
  private turnsWithoutYielding = 0;

  /** The lanes that have a thread. */
  readonly lanes: number;

  constructor(readonly warp: Warp) {
    this.lanes = (-1 >>> Math.max(0, 32 * (warp.index + 1) - warp.launch.threadCount)) | 0;
  }

  start(): void {
    this.live = this.warp.active = this.lanes;
    this.pc = this.warp.launch.program.entry.pc;
    this.warp.elapsed = this.warp.polls = this.turnsWithoutYielding = 0;
  }

  /** False if no lane could run. */
  takeTurn(): boolean {
    const { warp } = this;
    const { memory, launch } = warp;
    if (warp.active === 0 && !this.pick()) return false;
    if (launch.localStride > 0)
      memory.setRegion(REGION.local, warp.local, launch.program.localBytes);
    memory.words[AT.fuel / 4] = TURN;
    warp.polls = 0;
    this.endTurn(launch.tier.run(warp, this.pc, this.nextPc));
    return true;
  }

  /** The rest of a turn, after the tier's first `run` in it. */
  endTurn(firstReached: number): void {
    const { warp } = this;
    const { memory, launch } = warp;
    for (let reached = firstReached; ; reached = launch.tier.run(warp, this.pc, this.nextPc)) {
      if (reached >= 0) this.goTo(reached);
      else this.takeExit(launch.program.blocks[~reached]!);
      if ((warp.active === 0 && !this.pick()) || memory.words[AT.fuel / 4]! <= 0) break;
    }
    warp.elapsed = warp.clock;

    if (
      warp.active !== 0 &&
      (warp.polls >= SPINNING_POLLS || ++this.turnsWithoutYielding >= PATIENT_TURNS)
    ) {
      this.yielded.push({ pc: this.pc, lanes: warp.active });
      warp.active = this.turnsWithoutYielding = 0;
    }
  }

  wake(pc: number, lanes: number): void {
    const { ready } = this;
    if (lanes === 0) return;
    let index = ready.length;
    while (index > 0 && ready[index - 1]!.pc < pc) index--;
    if (index > 0 && ready[index - 1]!.pc === pc) return void (ready[index - 1]!.lanes |= lanes);
    // Not `splice`, which costs more than the rest of a divergent branch.
    for (let at = ready.length; at > index; at--) ready[at] = ready[at - 1]!;
    ready[index] = { pc, lanes };
  }

  /** The lanes that wait for nothing but their turn, those that ran last first. */
  get runnable(): Path[] {
    const { active: lanes } = this.warp;
    return [...(lanes === 0 ? [] : [{ pc: this.pc, lanes }]), ...this.ready, ...this.yielded];
  }

  /** Between turns. Gives a function that puts this state back, any number of times. */
  save(): () => void {
    const { live, pc, turnsWithoutYielding, warp } = this;
    const { active, elapsed, polls } = warp;
    const [ready, yielded, meeting] = [copy(this.ready), copy(this.yielded), copy(this.meeting)];
    return () => {
      Object.assign(this, { live, pc, turnsWithoutYielding });
      Object.assign(warp, { active, elapsed, polls });
      this.ready.splice(0, Infinity, ...copy(ready));
      this.yielded = copy(yielded);
      this.meeting = copy(meeting);
    };
  }

  /** Where the next lanes wait to be joined. */
  private get nextPc(): number {
    const { ready } = this;
    return ready.length === 0 ? NO_PC : ready[ready.length - 1]!.pc;
  }

  private pick(): boolean {
    if (this.ready.length === 0) {
      if (this.yielded.length === 0) return false;
      for (const { pc, lanes } of this.yielded.splice(0)) this.wake(pc, lanes);
    }
    const path = this.ready.pop();
    if (!path) return false;
    this.pc = path.pc;
    this.warp.active = path.lanes;
    return true;
  }

  private goTo(pc: number): void {
    if (pc < this.nextPc) this.pc = pc;
    else this.wake(pc, this.suspend());
  }

  private suspend(): number {
    const lanes = this.warp.active;
    this.warp.active = 0;
    return lanes;
  }

  private takeExit(from: Block): void {
    const { warp } = this;
    const { exit } = from;
    if (exit.kind === 'jump') return this.goTo(exit.to.pc);
    const lanes = this.suspend();
    switch (exit.kind) {
      case 'branch': {
        const taken = warp.truthsOf(exit.condition, lanes);
        this.wake(exit.otherwise.pc, lanes & ~taken);
        return this.wake(exit.to.pc, taken);
      }
      case 'indirect':
        for (const lane of lanesOf(lanes)) {
          const target = warp.launch.program.blocksById.get(warp.get(exit.target, lane));
          if (!target)
            throw new Fault(
              'wild-call',
              'calls a pointer that is not a function.',
              warp,
              lane,
              from.site,
            );
          this.wake(target.pc, 1 << lane);
        }
        return;
      case 'barrier':
        return warp.group.arrive(this, exit.barrier, { pc: exit.to.pc, lanes, from });
      case 'collective':
        this.meeting.push({
          pc: exit.to.pc,
          lanes,
          from,
          collective: exit.collective,
          clock: warp.clock,
        });
        return this.completeCollectives();
      case 'end':
        this.live &= ~lanes;
        if (this.meeting.length > 0) this.completeCollectives();
        return warp.group.depart(lanes);
    }
  }

  /** Lanes go on once all their members that are still alive wait at the same kind of collective. */
  private completeCollectives(): void {
    const { warp, live, meeting } = this;
    const groupOf = (lane: number): number => (warp.get(FIXED.members, lane) | (1 << lane)) & live;
    for (const collective of new Set(meeting.map((waiting) => waiting.collective))) {
      const alike = meeting.filter((waiting) => waiting.collective.name === collective.name);
      const arrived = alike.reduce((all, { lanes }) => all | lanes, 0);
      const going = lanesOf(arrived).filter((lane) => (groupOf(lane) & ~arrived) === 0);
      const present = going.reduce((all, lane) => all | (1 << lane), 0);
      if (present !== 0 && alike[0]!.lanes !== -1)
        warp.launch.observer?.collective?.(warp, alike, present);
      if (collective.receive) {
        for (const lane of going)
          warp.set(FIXED.received, lane, collective.receive(warp, lane, groupOf(lane), present));
      }
      for (const waiting of alike) {
        this.wake(waiting.pc, waiting.lanes & present);
        waiting.lanes &= ~present;
      }
    }
    this.meeting = meeting.filter(({ lanes }) => lanes !== 0);
  }
}
