import { capitalised } from '../../core/wording.ts';
import type { Verb } from '../machine/fault.ts';
import type { WarpAccess } from '../machine/observer.ts';
import type { Warp } from '../machine/warp.ts';
import { lineKey, lineName, relatedAt, type Tally } from './findings.ts';
import type { Ordering } from './ordering.ts';
import type { Actor, Scene, Spot } from './scene.ts';

const APART = { lanes: 0, warps: 1, blocks: 2 } as const;

type Party = Actor & { verb: Verb };

interface Race {
  /** In the order that the code seems to intend. */
  first: Party;
  second: Party;
  apart: number;
  isShared: boolean;
  /** A barrier lies between them, whose flags name only the other kind of memory. */
  lacksFlag: boolean;
}

function verbOf({ site: { instruction } }: Spot, otherwise: Verb): Verb {
  const { opcode, modifiers } = instruction;
  if (opcode === 'ld' || opcode === 'call' || modifiers.includes('load')) return 'reads';
  if (opcode === 'st' || modifiers.includes('store')) return 'writes';
  return opcode === 'cp' ? otherwise : 'updates';
}

/** Puts races into words. All that are between the same two lines, on one variable, are one finding. */
export class RaceReports {
  /** Whether the launch has written atomically, and so may mean to order its threads that way. */
  hasFlags = false;
  /** Whether the access at hand has still to be counted. */
  isNew = true;
  private readonly tallies = new Map<number, Tally>();

  constructor(
    private readonly scene: Scene,
    private readonly ordering: Ordering,
    /** Collects the lines that race. */
    private readonly racingLines: Set<string>,
  ) {}

  /** The earlier access is by its thread's number in the launch, its time and its spot's id. */
  add(
    warp: Warp,
    access: WarpAccess,
    lane: number,
    spot: Spot,
    thread: number,
    time: number,
    otherSpot: number,
    isSameValue: boolean,
  ): void {
    const { stride } = this.ordering;
    const [block, inBlock] = [Math.floor(thread / stride), thread % stride];
    const isNear = block === warp.group.serial;
    const apart = !isNear ? APART.blocks : inBlock >> 5 === warp.index ? APART.lanes : APART.warps;
    const key = ((spot.id * 2 ** 20 + otherSpot) * 4 + apart) * 2 + Number(isSameValue);
    let tally = this.tallies.get(key);
    if (!tally) {
      const other = { spot: this.scene.spots.all[otherSpot]!, block, thread: inBlock, time };
      this.tallies.set(key, (tally = this.describe(warp, access, lane, other, apart, isSameValue)));
    }
    if (this.isNew || tally.count === 0) tally.count++;
    this.isNew = false;
  }

  private describe(
    warp: Warp,
    { op, verb, bytes, places, regions, shared }: WarpAccess,
    lane: number,
    other: Actor,
    apart: number,
    isSameValue: boolean,
  ): Tally {
    const { scene } = this;
    const isShared = ((shared >>> lane) & 1) === 1;
    const now: Party = { ...scene.actor(warp, lane, op.site), verb };
    const before: Party = { ...other, verb: verbOf(other.spot, isShared ? 'writes' : 'reads') };
    const [first, second] = this.comesFirst(now, before, apart) ? [now, before] : [before, now];
    const { settled } = this.ordering.viewOf(warp).block;
    const lacksFlag =
      apart !== APART.blocks &&
      other.time <= settled[isShared ? 'global' : 'shared'][other.thread >> 5]!;
    const element = scene.names.at(warp, lane, op.site, regions[lane]!, places[lane]!, bytes);
    // NVIDIA's headers rely on a card's own ways in their scratch memory, and on writes that agree.
    const isScratch = isShared && !scene.names.shared.includes(element.of);
    const isLibrarys = [now, before].every(({ spot }) => scene.subject.isLibrarys(spot.site));
    if (isLibrarys && (isScratch || isSameValue)) return { count: 0 };

    const { place } = second.spot;
    const lines = [first, second].map(({ spot }) => lineKey(spot.place));
    if (!isSameValue) for (const line of lines) this.racingLines.add(line);
    const where = lines[0] === lines[1] ? '' : ` (${lineName(first.spot.place, place)})`;
    const [one, another] = [
      capitalised(scene.who(second)),
      scene.who(first, apart === APART.blocks),
    ];
    const lack = apart === APART.blocks ? 'nothing to order them' : 'no barrier between';
    const wording = isSameValue
      ? {
          summary: `${one} writes ${element.text} while ${another} writes the same value there${where}.`,
          advice:
            'That is harmless only while the values agree. Let one thread write it, or use an atomic.',
        }
      : {
          summary: `${one} ${second.verb} ${element.text} while ${another} ${first.verb} it${where}, with ${lacksFlag ? 'no fence for it between' : lack}.`,
          advice: this.advise({ first, second, apart, isShared, lacksFlag }),
        };
    const action = ({ verb }: Party): string => `${verb} ${element.text}`;
    return scene.findings.add({
      ...{ code: 'race', kernel: scene.kernel, element, ...wording },
      severity: isSameValue ? 'warning' : 'error',
      place: {
        ...place,
        related: relatedAt(first.spot.place, `${scene.who(first)} ${action(first)}`),
      },
      key: `${lines.sort().join(' ')} ${element.of.name}`,
      // A read tells more of what goes wrong than a second write does.
      rank: isSameValue
        ? 0
        : 1 + 2 * apart + Number(first.verb === 'reads' || second.verb === 'reads'),
      sides: [second, first].map((party) => scene.side(party, action(party))),
    });
  }

  /** By the text, except round a loop, where the warps' clocks tell which pass each was in. */
  private comesFirst(a: Party, b: Party, apart: number): boolean {
    const { subject } = this.scene;
    const [loop, other] = [a, b].map(({ spot }) => subject.loopOf(subject.blockOf(spot.user)));
    const isApart = a.spot.user.frame !== b.spot.user.frame;
    if (apart === APART.blocks && a.spot.place.line === b.spot.place.line) return false;
    if (isApart || (loop && loop === other && apart !== APART.blocks)) return a.time < b.time;
    return a.spot.user.instruction.at.line < b.spot.user.instruction.at.line;
  }

  private advise({ first, second, apart, isShared, lacksFlag }: Race): string {
    const { isOpenCl } = this.scene.subject;
    const flag = isShared ? 'CLK_LOCAL_MEM_FENCE' : 'CLK_GLOBAL_MEM_FENCE';
    if (lacksFlag) return `Add ${flag} to the flags of the barrier between them.`;
    const atomic = isOpenCl ? 'atomic_add' : 'atomicAdd';
    const [from, to] = [first.spot.place, second.spot.place];
    const isOneLine = lineKey(from) === lineKey(to);
    if ([first, second].some(({ spot }) => spot.site.instruction.modifiers.includes('cta')))
      return 'An atomic whose scope is one block is no atomic to the others. Use the plain form.';
    const fence = isOpenCl ? `mem_fence(${flag})` : '__threadfence()';
    const lock = this.hasFlags
      ? ` If a lock, flag or counter should order them, put ${fence} before it is set.`
      : '';
    if (apart === APART.blocks) {
      const ways = isOneLine
        ? `Use an atomic such as ${atomic}, or give each thread an element of its own.`
        : 'No barrier holds between blocks: do the second step in another launch.';
      return ways + lock;
    }
    const cuda = apart === APART.lanes ? '__syncwarp()' : '__syncthreads()';
    const barrier = isOpenCl ? `barrier(${flag})` : cuda;
    const why =
      apart === APART.lanes && !isOpenCl ? 'The lanes of a warp need not run in step. ' : '';
    if (!isOneLine) {
      const isLoop = from.file === to.file && (from.line ?? 0) > (to.line ?? 0);
      const again = isLoop ? `, before ${lineName(to, to)} runs again` : '';
      const isGuarded = this.scene.subject.isConditional(first.spot.user);
      const where = isGuarded ? ' Put it outside any if that only some threads enter.' : '';
      return `${why}Add ${barrier} after ${lineName(from, to)}${again}.${where}`;
    }
    if (first.verb === second.verb)
      return `Give each thread an element of its own, or put ${barrier} between the writes.`;
    const { subject } = this.scene;
    if (subject.loopOf(subject.blockOf(first.spot.user)))
      return `${why}If each pass of the loop uses what the last one wrote, end the pass with ${barrier}, outside any if. If threads add to one element, use an atomic such as ${atomic}.`;
    return `${why}Use an atomic such as ${atomic} if they share the element. Otherwise read into a variable, and put ${barrier} both before and after the write.`;
  }
}
