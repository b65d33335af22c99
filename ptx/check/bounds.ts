import { capitalised, formatBytes, formatCount, plural } from '../../core/wording.ts';
import { Fault, type BadAccess } from '../machine/fault.ts';
import { BIAS, REGION, regionOf } from '../machine/memory.ts';
import type { Observer, Window } from '../machine/observer.ts';
import type { Warp } from '../machine/warp.ts';
import type { Op } from '../program/ir.ts';
import { TAG_SHIFT, tagOf, type Named } from './arrays.ts';
import { lineKey, relatedAt, type Tally } from './findings.ts';
import { elementOf } from './names.ts';
import type { Scene, Spot } from './scene.ts';

/** A loop that ends on what it reads may never end once its reads are skipped. */
const MOST_STRAYS_IN_A_BLOCK = 1 << 22;
const LARGEST_ELEMENT = 256;

/** Keeps each access within the buffer or array that its pointer came from, and aligned. One that is not is skipped. */
export class Bounds implements Observer {
  private readonly tallies = {
    'out-of-bounds': new Map<Spot, Tally>(),
    misaligned: new Map<Spot, Tally>(),
  };
  private strays = 0;

  constructor(private readonly scene: Scene) {}

  startBlock(): void {
    this.strays = 0;
  }

  admit(warp: Warp, lane: number, op: Op, attempt: BadAccess, window: Window): boolean {
    const { space, low, high, bytes, align = bytes } = attempt;
    const region = regionOf(high);
    const array = this.arrayAt(region, low);
    if (array && space !== 'global') {
      window.offset = array.start;
      window.low = (BIAS + (tagOf(low ^ BIAS) << TAG_SHIFT) + array.start) | 0;
      window.size = array.size;
    }
    const isInside = ((low - window.low) >>> 0) + bytes <= window.size;
    if (isInside && (low & (align - 1)) === 0) return true;
    const wraps = isInside ? 0 : this.wrapsOf(warp, op, attempt);
    // A pointer to nothing is left to fault.
    if (wraps === 0 && window.size === 0 && !array && region !== REGION.shared) return true;

    const code = isInside ? 'misaligned' : 'out-of-bounds';
    const spot = this.scene.spots.of(warp, lane, op.site);
    const tallies = this.tallies[code];
    if (!tallies.has(spot)) tallies.set(spot, this.report(warp, lane, op, attempt, code, wraps));
    tallies.get(spot)!.count++;
    if (++this.strays < MOST_STRAYS_IN_A_BLOCK) return false;
    throw new Fault(code, 'keeps on straying, so Check ended the run.', warp, lane, op.site);
  }

  private arrayAt(region: number, low: number): Named | undefined {
    if (region > REGION.local) return undefined;
    const { shared, arrays } = this.scene.names;
    const tag = tagOf(low ^ BIAS);
    return tag > 0 ? (region === REGION.shared ? shared : arrays.local)[tag - 1] : undefined;
  }

  /**
   * An unsigned index that went below 0 adds the element's size to the high word, which then names
   * some other region. Gives that size, which the other lanes tell, or else the access's own.
   */
  private wrapsOf(warp: Warp, op: Op, { low, high, bytes }: BadAccess): number {
    const exists = (word: number): boolean =>
      warp.memory.sizeOf(regionOf(word)) > 0 || this.arrayAt(regionOf(word), low) !== undefined;
    const gaps = warp.activeLanes().map((lane) => high - warp.get(op.inputs[1] ?? 0, lane));
    const gap = gaps.find((each) => each > 0 && each <= LARGEST_ELEMENT && exists(high - each));
    const isNamed = warp.memory.names[regionOf(high)] !== undefined;
    const wraps = gap ?? (!isNamed && exists(high - bytes) ? bytes : 0);
    return (low ^ BIAS) < 0 || regionOf(high - wraps) <= REGION.local ? wraps : 0;
  }

  private report(
    warp: Warp,
    lane: number,
    op: Op,
    { low, high, bytes, verb, align = bytes }: BadAccess,
    code: string,
    wraps: number,
  ): Tally {
    const { scene } = this;
    const region = regionOf(high - wraps);
    const array = this.arrayAt(region, low);
    const offset = (low ^ BIAS) - (array ? tagOf(low ^ BIAS) << TAG_SHIFT : 0);
    const named = array ?? scene.names.region(warp, region, offset);
    const element = elementOf(named, offset + wraps * 2 ** 32, bytes);
    const actor = scene.actor(warp, lane, op.site);
    const who = capitalised(scene.who(actor));
    const within = offset - named.start;
    const wording =
      code === 'misaligned'
        ? {
            summary: `${who} ${verb} ${plural(bytes, 'byte')} at byte ${formatCount(within)} of ${named.name}, whose address is not a multiple of ${align}.`,
            advice: `A pointer that is cast to a wider type must be aligned for it. Start at a multiple of ${align} bytes${array ? ', and declare the array with that alignment' : ''}, or move the parts one by one.`,
          }
        : {
            summary: `${who} ${verb} ${describeReach(named, element.text, within, bytes)}, but ${named.name} ${describeRoom(named, bytes)}.`,
            advice: advise(named, region, within, wraps > 0),
          };
    const { place } = actor.spot;
    return scene.findings.add({
      ...{ code, severity: 'error', kernel: scene.kernel, element, ...wording },
      place: { ...place, related: relatedAt(named, `${named.name} is declared here`) },
      key: `${lineKey(place)} ${named.name}`,
      sides: [scene.side(actor, `${verb} ${element.text}`)],
    });
  }
}

function describeReach(
  { name, type, size }: Named,
  text: string,
  within: number,
  bytes: number,
): string {
  if (type && type.kind !== 'array') return `byte ${formatCount(within)} of ${name}`;
  return within >= 0 && within < size ? `${plural(bytes, 'byte')} from ${text}` : text;
}

function describeRoom({ type, size }: Named, bytes: number): string {
  if (type && type.kind !== 'array') return `has only ${formatBytes(size)}`;
  const element = type?.element;
  const count = Math.floor(size / (element?.size || bytes));
  const isRows = element?.kind === 'array' && !element.isVector;
  return `has ${plural(count, isRows ? 'row' : 'element')}`;
}

function advise({ sizedBy }: Named, region: number, within: number, hasWrapped: boolean): string {
  if (hasWrapped)
    return 'An unsigned index went below 0 and wrapped round. Test it before you subtract.';
  if (within < 0) return 'Guard the index against going below 0.';
  if (sizedBy)
    return `Check the index, and the size that the launch gives it (${sizedBy}), which is in bytes.`;
  return region <= REGION.local
    ? 'Check the index against the size that the array is declared with.'
    : 'Guard the index, as in if (i < n), or make the buffer larger.';
}
