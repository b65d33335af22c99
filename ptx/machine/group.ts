import type { Triple } from '../../core/device.ts';
import { tripleAt } from '../../core/indices.ts';
import { plural } from '../../core/wording.ts';
import { FIXED, type Barrier, type Site } from '../program/ir.ts';
import { countBits } from '../program/primitives.ts';
import { Deadlock, Fault } from './fault.ts';
import type { Launch } from './launch.ts';
import { AT } from './memory.ts';
import type { Arrival } from './observer.ts';
import { Paths, SPINNING_POLLS, type Waiting } from './paths.ts';
import { firstLane, lanesOf, Warp } from './warp.ts';

const BARRIERS = 16;

interface Gathering {
  arrivals: Arrival[];
  arrived: number;
  /** Undefined stands for all of the block's threads that have not exited. */
  expected: number | undefined;
}

/** Room for one thread block: its warps, its shared memory and its barriers. It is used by one block after another. */
export class Group {
  position: Triple = [0, 0, 0];
  serial = 0;
  liveThreads = 0;
  /** Whether a warp spent its last turn waiting for another thread. */
  isSpinning = false;
  /** Whether its block has had a round. */
  hasBegun = false;
  readonly shared: number;
  readonly warps: Paths[];
  /** The whole warps, unless an observer or their local memory needs the scheduler between turns. */
  private readonly plainWarps: Warp[];
  private readonly gatherings = new Map<number, Gathering>();

  constructor(private readonly launch: Launch) {
    this.shared = launch.memory.reserve(launch.sharedBytes);
    this.warps = Array.from(
      { length: launch.warpCount },
      (_, index) => new Paths(new Warp(launch, this, index)),
    );
    const plain = launch.observer || launch.localStride > 0 ? 0 : launch.threadCount >>> 5;
    this.plainWarps = this.warps.slice(0, plain).map(({ warp }) => warp);
  }

  start(serial: number): void {
    const { groups, threadCount } = this.launch;
    this.serial = serial;
    this.position = tripleAt(serial, groups);
    this.liveThreads = threadCount;
    this.hasBegun = false;
    if (this.gatherings.size > 0) this.gatherings.clear();
    for (const paths of this.warps) paths.start();
    this.launch.observer?.startBlock?.(this);
  }

  /** Gives each warp a turn. */
  takeRound(): void {
    const { warps } = this;
    const through = this.hasBegun ? 0 : this.runThrough();
    let anyRan = false;
    this.isSpinning = false;
    this.hasBegun = true;
    for (let index = 0; index < warps.length; index++) {
      if (index >= through && !warps[index]!.takeTurn()) continue;
      anyRan = true;
      this.isSpinning ||= warps[index]!.warp.polls >= SPINNING_POLLS;
    }
    if (!anyRan) throw this.describeDeadlock();
  }

  /** Gives how many warps have had their first turn. In a short kernel, going back and forth to the tier costs more than the ops. */
  private runThrough(): number {
    const { tier, memory } = this.launch;
    if (!tier.runThrough || this.plainWarps.length === 0) return 0;
    const reached = tier.runThrough(this.plainWarps);
    const exited = memory.words[AT.warp / 4]!;
    for (let index = 0; index < exited; index++) {
      const paths = this.warps[index]!;
      paths.live = paths.warp.active = 0;
    }
    this.liveThreads -= 32 * exited;
    this.warps[exited]!.endTurn(reached);
    return exited + 1;
  }

  arrive(paths: Paths, barrier: Barrier, { pc, lanes, from }: Waiting): void {
    const { warp } = paths;
    const lane = firstLane(lanes);
    const id = warp.get(barrier.id, lane);
    if (id >>> 0 >= BARRIERS)
      throw new Fault(
        'barrier',
        `uses barrier ${id}, and a block has ${BARRIERS}.`,
        warp,
        lane,
        from.site,
      );
    let gathering = this.gatherings.get(id);
    if (!gathering)
      this.gatherings.set(id, (gathering = { arrivals: [], arrived: 0, expected: undefined }));
    gathering.expected =
      barrier.threads === undefined ? undefined : warp.get(barrier.threads, lane);
    gathering.arrived += countBits(lanes);
    gathering.arrivals.push({ pc, lanes, from, paths, barrier, clock: warp.clock });
    if (!barrier.waits) paths.wake(pc, lanes);
    this.releaseIfComplete(gathering);
  }

  depart(lanes: number): void {
    this.liveThreads -= countBits(lanes);
    if (this.gatherings.size > 0)
      for (const gathering of this.gatherings.values()) this.releaseIfComplete(gathering);
  }

  /** The lanes that wait at a barrier. */
  get waiting(): Arrival[] {
    const all = [...this.gatherings.values()].flatMap(({ arrivals }) => arrivals);
    return all.filter(({ barrier }) => barrier.waits);
  }

  /** Between rounds. Gives a function that puts this state back, but not what is in the memory. */
  save(): () => void {
    const { position, serial, liveThreads, isSpinning, hasBegun } = this;
    const copy = (each: Gathering): Gathering => ({ ...each, arrivals: [...each.arrivals] });
    const gatherings = [...this.gatherings].map(([id, each]) => [id, copy(each)] as const);
    const warps = this.warps.map((paths) => paths.save());
    return () => {
      Object.assign(this, { position, serial, liveThreads, isSpinning, hasBegun });
      this.gatherings.clear();
      for (const [id, each] of gatherings) this.gatherings.set(id, copy(each));
      for (const restore of warps) restore();
    };
  }

  private releaseIfComplete(gathering: Gathering): void {
    const { arrivals, arrived, expected } = gathering;
    if (
      arrived === 0 ||
      (expected === undefined
        ? arrived < this.liveThreads
        : this.arrivedByWarps(gathering) < expected)
    )
      return;
    gathering.arrivals = [];
    gathering.arrived = 0;
    this.launch.observer?.barrier?.(this, arrivals);
    let truths = 0;
    for (const { paths, lanes, barrier } of arrivals) {
      if (barrier.counts) truths += countBits(paths.warp.truthsOf(FIXED.sent, lanes));
    }
    for (const { paths, lanes, barrier, pc } of arrivals) {
      if (barrier.counts)
        for (const lane of lanesOf(lanes)) paths.warp.set(FIXED.received, lane, truths);
      if (barrier.waits) paths.wake(pc, lanes);
    }
  }

  /** A barrier with a count goes by whole warps, however many of their lanes are alive. */
  private arrivedByWarps({ arrivals }: Gathering): number {
    const lanes = new Map<Paths, number>();
    for (const arrival of arrivals)
      lanes.set(arrival.paths, (lanes.get(arrival.paths) ?? 0) | arrival.lanes);
    return 32 * [...lanes].filter(([paths, arrived]) => (paths.live & ~arrived) === 0).length;
  }

  private describeDeadlock(): Fault {
    const stuck = [
      ...this.warps.flatMap((paths) =>
        paths.meeting.map((waiting) => ({ ...waiting, paths, at: waiting.collective.name })),
      ),
      ...this.waiting.map((waiting) => ({ ...waiting, at: 'a barrier' })),
    ];
    const places = new Map<Site, { at: string; threads: number }>();
    for (const { from, lanes, at } of stuck) {
      places.set(from.site!, {
        at,
        threads: (places.get(from.site!)?.threads ?? 0) + countBits(lanes),
      });
    }
    const { paths, lanes, from, at } = stuck[0]!;
    const message = `waits for ever at ${at}: this is a deadlock, since the threads that it waits for are waiting somewhere else.`;
    const fault = new Deadlock('deadlock', message, paths.warp, firstLane(lanes), from.site);
    fault.isAtBarrier = paths.meeting.length === 0;
    fault.related = [...places].map(([site, place]) => ({
      site,
      message: `${plural(place.threads, 'thread')} at ${place.at}`,
    }));
    return fault;
  }
}
