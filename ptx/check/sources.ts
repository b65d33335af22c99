import type { Place } from '../../core/diagnostics.ts';
import { capitalised } from '../../core/wording.ts';
import {
  lineKey,
  lineName,
  relatedAt,
  type Draft,
  type Findings,
  type Side,
  type Tally,
} from './findings.ts';
import type { Element } from './names.ts';
import type { Actor, Scene } from './scene.ts';
import { ALL_BYTES, lineIn, MOST_LINES, MOST_SOURCES, SOURCE_SHIFT, sourceIn } from './shadow.ts';

/** Where an uninitialised value came from. `lane` is a shuffle from a lane that took no part. */
export interface Source {
  kind: 'variable' | 'shared' | 'global' | 'lane';
  element: Element | undefined;
  /** Where it was read, and the first thread to read it there. */
  place: Place;
  first?: { who: string; side: Side; kernel: string };
}

const UNKNOWN: Source = { kind: 'variable', element: undefined, place: {} };

/** Numbers the sources and lines that shadows refer to, and puts a use of one into words. */
export class Sources {
  private readonly sources = [UNKNOWN, UNKNOWN];
  private readonly lines: Place[] = [{}, {}];
  private readonly lineNumbers = new Map<string, number>();

  constructor(
    private readonly findings: Findings,
    private readonly racingLines: ReadonlySet<string>,
    private readonly isOpenCl: boolean,
  ) {}

  /** Gives the shadow of a whole word that comes from there. */
  add(source: Source): number {
    const number = this.sources.length <= MOST_SOURCES ? this.sources.push(source) - 1 : 1;
    return (number << SOURCE_SHIFT) | ALL_BYTES;
  }

  of(shadow: number): Source {
    return this.sources[sourceIn(shadow)]!;
  }

  /** Never 0. */
  lineOf(place: Place): number {
    const { lines, lineNumbers } = this;
    const key = lineKey(place);
    if (!place.line || (!lineNumbers.has(key) && lines.length > MOST_LINES)) return 1;
    if (!lineNumbers.has(key)) lineNumbers.set(key, lines.push(place) - 1);
    return lineNumbers.get(key)!;
  }

  /** `deed` has a `#` for the value, as in `branches on #`. */
  reportUse(scene: Scene, actor: Actor, deed: string, shadow: number): Tally {
    const source = this.of(shadow);
    const { place } = actor.spot;
    const isHere = !source.place.line || lineKey(source.place) === lineKey(place);
    const origin = isHere || !source.first ? '' : ` (${lineName(source.place, place)})`;
    const what =
      source.kind === 'lane'
        ? `a shuffle${origin} from a lane that took no part`
        : `${source.element?.text ?? 'a variable'}${origin}, which nothing has written`;
    const value =
      lineIn(shadow) === 0 && isHere && source.kind !== 'lane'
        ? what
        : `a value that comes from ${what}`;
    const computed = this.lines[lineIn(shadow)]!;
    const action = deed.replace('#', 'an uninitialised value');
    return this.report(source, {
      kernel: scene.kernel,
      summary: `${capitalised(scene.who(actor))} ${deed.replace('#', () => value)}.`,
      place: { ...place, related: relatedAt(computed, 'it is first computed with here') },
      sides: [scene.side(actor, action), ...(source.first && !isHere ? [source.first.side] : [])],
    });
  }

  reportCopyToHost(shadow: number): Tally | undefined {
    const source = this.of(shadow);
    if (!source.first) return undefined;
    const { who, side, kernel } = source.first;
    const summary = `${capitalised(who)} ${side.action}, which nothing has written, and the host later gets that value.`;
    return this.report(source, { kernel, summary, place: source.place, sides: [side] });
  }

  private report(
    source: Source,
    use: Pick<Draft, 'kernel' | 'summary' | 'place' | 'sides'>,
  ): Tally {
    const { kind, element, place: read } = source;
    const seen = new Set([lineKey(use.place)]);
    const related = [
      ...relatedAt(
        read,
        kind === 'lane' ? 'the shuffle is here' : `${element?.of.name ?? 'it'} is read here`,
      ),
      ...(use.place.related ?? []),
      ...relatedAt(element?.of ?? {}, `${element?.of.name} is declared here`),
    ].filter((each) => seen.size < seen.add(lineKey(each)).size);
    return this.findings.add({
      ...use,
      code: kind === 'lane' ? 'warp-mask' : 'uninitialized',
      severity: 'error',
      element,
      advice: this.advise(source),
      place: { ...use.place, related },
      // One source is one mistake, wherever its value goes.
      key: `${lineKey(read.line ? read : use.place)} ${element?.of.name}`,
      isExplained: () =>
        kind !== 'variable' && kind !== 'lane' && this.racingLines.has(lineKey(read)),
    });
  }

  private advise({ kind, element }: Source): string {
    const name = element?.of.name ?? 'the variable';
    switch (kind) {
      case 'variable':
        return `Give ${name} a value where it is declared, or on every path that leads here.`;
      case 'shared':
        return this.isOpenCl
          ? 'Local memory does not start as zeros. Write every element that is read, and put a barrier before the reads.'
          : 'Shared memory does not start as zeros. Write every element that is read, and put __syncthreads() before the reads.';
      case 'global':
        return 'New device memory does not start as zeros. Copy or set all of it first, and check that the size is in bytes.';
      case 'lane':
        return 'Only lanes that make the call, and are in its mask, have a value to give. Let the whole warp call it, with a neutral value in the idle lanes.';
    }
  }
}
