import { capitalised, formatCount } from '../../core/wording.ts';
import { callsOf } from '../machine/fault.ts';
import type { Group } from '../machine/group.ts';
import type { Arrival, Observer } from '../machine/observer.ts';
import { firstLane, lanesOf } from '../machine/warp.ts';
import type { Site } from '../program/ir.ts';
import { countBits } from '../program/primitives.ts';
import type { Absentees } from './absentees.ts';
import { lineKey, lineName, relatedAt, type Draft } from './findings.ts';
import type { Rounds } from './rounds.ts';
import type { Actor, Scene } from './scene.ts';

const CODE = 'barrier-divergence';
const ADVICE =
  'Every thread of the block must reach the same barrier: move it out of the condition or the loop, and guard only the work.';

/** Finds a barrier that only some of a block's threads reach. */
export class Barriers implements Observer {
  /** Blocks that have missed a barrier. What goes wrong at their later ones only follows from that. */
  private readonly astray = new Set<Group>();

  constructor(
    private readonly scene: Scene,
    private readonly absentees: Absentees,
    private readonly rounds: Rounds,
  ) {}

  startBlock(group: Group): void {
    if (this.astray.size > 0) this.astray.delete(group);
    this.rounds.startBlock(group);
  }

  barrier(group: Group, arrivals: readonly Arrival[]): void {
    const first = arrivals[0]!;
    // Barriers with a count are meant for some warps only, and to be reached from different places.
    if (first.barrier.threads === undefined) {
      const other = arrivals.find((each) => this.partingOf(first, each));
      if (other) {
        this.reportParting(first, other);
        this.astray.add(group);
      } else if (!this.astray.has(group) && !this.checkRounds(group, first)) {
        if (group.liveThreads < this.scene.launch.threadCount) this.checkExited(group, first);
      }
    }
    if (this.scene.subject.isOpenCl) return;
    let { spot } = this.actor(first);
    for (const { paths, lanes, from } of arrivals) {
      if (from.site !== spot.user)
        spot = this.scene.spots.of(paths.warp, firstLane(lanes), from.site!);
      this.absentees.waited(paths.warp, lanes, spot);
    }
  }

  private actor({ paths, lanes, from, clock }: Arrival): Actor {
    return this.scene.actor(paths.warp, firstLane(lanes), from.site!, clock);
  }

  /** The innermost of the user's places at which two arrivals differ. */
  private partingOf(a: Arrival, b: Arrival): [Site, Site] | undefined {
    const { subject } = this.scene;
    if (a.from === b.from && a.from.site!.returnAddress === undefined) return undefined;
    // In PTX itself each warp may have a barrier instruction of its own.
    if (subject.origin.ptxFile) return undefined;
    const [ours = [], theirs = []] = [a, b].map(({ paths, lanes, from }) =>
      callsOf(paths.warp, firstLane(lanes), from.site).filter((site) => subject.isUsers(site)),
    );
    const depth = ours.findIndex((site, index) => site !== theirs[index]);
    return depth >= 0 && theirs[depth] ? [ours[depth]!, theirs[depth]] : undefined;
  }

  private reportParting(a: Arrival, b: Arrival): void {
    const { scene } = this;
    const [here = {}, there = {}] = this.partingOf(a, b)!.map((site) =>
      scene.subject.placeOf(site),
    );
    const [one, other] = [this.actor(a), this.actor(b)];
    const where =
      lineKey(here) === lineKey(there) ? 'on the same line' : `at ${lineName(there, here)}`;
    const waiting = scene.who(other, false);
    this.add({
      summary: `${capitalised(scene.who(one))} waits at this barrier while ${waiting} waits at another, ${where}.`,
      advice: ADVICE,
      place: { ...here, related: relatedAt(there, `${waiting} waits here`) },
      key: [here, there].map(lineKey).sort().join(' '),
      sides: [one, other].map((actor) => scene.side(actor, 'waits at a barrier')),
    });
  }

  /** Finds a thread that went round this barrier in a loop. In CUDA one that has come back to it still counts. */
  private checkRounds(group: Group, arrival: Arrival): boolean {
    const { scene, rounds } = this;
    if (rounds.isEmpty) return false;
    const actor = this.actor(arrival);
    const { user, place } = actor.spot;
    if (!rounds.counted(user)) return false;
    const own = rounds.of(user, arrival.paths.warp, firstLane(arrival.lanes));
    const [thread] = group.warps.flatMap(({ warp, lanes, live }) => {
      const isOff = (lane: number): boolean => {
        const lead = rounds.of(user, warp, lane) - own;
        return (live >>> lane) & 1 ? scene.subject.isOpenCl && lead !== 0 : lead > 0;
      };
      return lanesOf(lanes).flatMap((lane) => (isOff(lane) ? [32 * warp.index + lane] : []));
    });
    if (thread === undefined) return false;
    const other = scene.who({ block: group.serial, thread }, false);
    this.add({
      summary: `${capitalised(scene.who(actor))} waits at this barrier, but it and ${other} do not reach it in the same rounds of the loop.`,
      advice: ADVICE,
      place,
      key: lineKey(place),
      sides: [scene.side(actor, 'waits at a barrier')],
    });
    return true;
  }

  private checkExited(group: Group, arrival: Arrival): void {
    const { scene } = this;
    const { isOpenCl } = scene.subject;
    const actor = this.actor(arrival);
    const absent = group.warps.flatMap(({ warp, lanes, live }) => {
      const exited = lanes & ~live;
      const found = isOpenCl
        ? exited !== 0 && { lanes: exited, after: undefined }
        : this.absentees.skippers(
            warp,
            exited,
            arrival.paths.warp,
            firstLane(arrival.lanes),
            actor.spot,
          );
      return found ? [{ ...found, thread: 32 * warp.index + firstLane(found.lanes) }] : [];
    });
    if (absent.length === 0) return;
    const { thread, after } = absent[0]!;
    const { place } = actor.spot;
    const count = absent.reduce((sum, { lanes }) => sum + countBits(lanes), 0);
    const who = scene.who({ block: group.serial, thread });
    const deed = after
      ? `goes round it to ${lineName(after.place, place)}`
      : 'has ended without reaching it';
    const total = formatCount(scene.launch.threadCount);
    this.add({
      summary: `${formatCount(count)} of a block's ${total} threads ${count === 1 ? 'misses' : 'miss'} this barrier: ${who} ${deed}.`,
      advice: isOpenCl
        ? `In OpenCL no work-item may return before a barrier or skip it. Guard only the work, and let all of them reach the barrier.`
        : ADVICE,
      place: { ...place, related: relatedAt(after?.place ?? {}, `${who} goes on here`) },
      key: lineKey(place),
      sides: [scene.side(actor, 'waits at a barrier')],
    });
  }

  private add(draft: Omit<Draft, 'code' | 'severity' | 'kernel'>): void {
    const { findings, kernel } = this.scene;
    findings.add({ code: CODE, severity: 'error', kernel, ...draft }).count++;
  }
}
