import type { Place } from '../../core/diagnostics.ts';
import { tripleAt } from '../../core/indices.ts';
import { formatIndex } from '../../core/wording.ts';
import { callsOf } from '../machine/fault.ts';
import type { Launch } from '../machine/launch.ts';
import type { Warp } from '../machine/warp.ts';
import type { Site } from '../program/ir.ts';
import type { Findings, Side } from './findings.ts';
import type { Names } from './names.ts';
import type { Subject } from './subject.ts';

/** An instruction, as reached from one place in the user's own code. */
export interface Spot {
  id: number;
  site: Site;
  /** The instruction itself, or the call that led into a library. */
  user: Site;
  place: Place;
  lag: number;
}

/** A thread at an instruction. */
export interface Actor {
  spot: Spot;
  /** Its block's serial number, and its own number in the block. */
  block: number;
  thread: number;
  time: number;
}

const LATEST_TIME = 2 ** 31 - 1;

/** One kernel's spots, numbered from 0. */
export class Spots {
  readonly all: Spot[] = [];
  private readonly own = new Map<Site, Spot>();
  private readonly inLibraries = new Map<Site, Map<Site, Spot>>();

  constructor(private readonly subject: Subject) {}

  of(warp: Warp, lane: number, site: Site): Spot {
    const known = this.own.get(site);
    if (known) return known;
    const { subject, inLibraries } = this;
    if (subject.isUsers(site)) return this.add(this.own, site, site);
    const user = callsOf(warp, lane, site).find((each) => subject.isUsers(each)) ?? site;
    if (!inLibraries.has(site)) inLibraries.set(site, new Map());
    return inLibraries.get(site)!.get(user) ?? this.add(inLibraries.get(site)!, site, user);
  }

  private add(to: Map<Site, Spot>, site: Site, user: Site): Spot {
    const { subject, all } = this;
    const spot = {
      id: all.length,
      site,
      user,
      place: subject.placeOf(user),
      lag: subject.lagOf(site),
    };
    all.push(spot);
    to.set(user, spot);
    return spot;
  }
}

/** Each instruction that a warp runs has a time of its own, which is the same on every run. */
export function timeAt({ lag }: Spot, clock: number): number {
  return Math.min(clock - lag, LATEST_TIME) | 0;
}

/** What the checks of one launch share. */
export class Scene {
  launch!: Launch;

  constructor(
    readonly subject: Subject,
    readonly spots: Spots,
    readonly names: Names,
    readonly findings: Findings,
    readonly kernel: string,
    private readonly number: number,
  ) {}

  actor(warp: Warp, lane: number, site: Site, clock = warp.clock): Actor {
    const spot = this.spots.of(warp, lane, site);
    const thread = 32 * warp.index + lane;
    return { spot, block: warp.group.serial, thread, time: timeAt(spot, clock) };
  }

  /** Such as "thread 3 of block 1". A launch's only block is not named. */
  who({ block, thread }: Pick<Actor, 'block' | 'thread'>, namesBlock = true): string {
    const { groups, threads, blockCount } = this.launch;
    const own = `thread ${formatIndex(tripleAt(thread, threads))}`;
    return namesBlock && blockCount > 1
      ? `${own} of block ${formatIndex(tripleAt(block, groups))}`
      : own;
  }

  side({ spot, block, thread, time }: Actor, action: string): Side {
    const { file = null, line = null } = spot.place;
    const moment = {
      launch: this.number,
      block: tripleAt(block, this.launch.groups),
      thread: tripleAt(thread, this.launch.threads),
      instruction: { ...spot.site.instruction.at },
      clock: Math.max(0, time),
    };
    return { file, line, action, moment };
  }
}
