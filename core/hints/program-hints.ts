import type { Triple } from '../device.ts';
import { diagnostic, type Diagnostic } from '../diagnostics.ts';
import { elementCount } from '../scalar.ts';
import type { SourceFile } from '../source/files.ts';
import { formatCount } from '../wording.ts';
import {
  describeRoom,
  dynamicSharedArray,
  looksLikeCount,
  mentionsBytes,
  overranShared,
  sizeOfType,
  timesSize,
  type ElementType,
} from './byte-count.ts';
import { findShortGrid } from './short-grid.ts';
import { Sources, splitArguments } from './source.ts';

/** The host's line that made a call. */
export interface CallPlace {
  file: string | null;
  line: number | null;
}

/** Whatever stands for one block of device memory, compared by identity. */
export interface Allocation {
  bytes: number;
  place: CallPlace;
}

export interface ProgramLaunch {
  kernel: string;
  groups: Triple;
  threads: Triple;
  sharedBytes: number;
  /** Each as a whole number, and the allocation whose start that is. */
  args: { value: number; target?: Allocation | undefined }[];
}

const ALLOCATORS = /(?:cuda|hip)Malloc(?:Managed|Async)?|cuMemAlloc(?:Managed)?/;
const COPIERS =
  /(?:cuda|hip)Mem(?:cpy|set)(?:Async)?|cuMemcpy[HD]to[HD](?:Async)?|(?:cuda|hip)Memcpy(?:To|From)Symbol/;
const QUALIFIERS = /\b(?:const|volatile|__restrict_*)\b/g;
const PARAMETER = /^([\w: ]*?[\w:])\s*(?:(\*)\s*| )(\w+)\s*(\[\w*\])?$/;
const CONFIGURATION = /<<<((?:(?!<<<)[^;])*?)>>>/;
const USUAL_SIZES = [2, 4, 8, 16];

const keyOf = ({ file, line }: CallPlace): string => `${line} ${file}`;

/** A launch with what its kernel's source says of its arguments, since the optimised build has no signature. */
interface Described extends ProgramLaunch {
  body: string | undefined;
  integers: Map<string, number>;
  pointers: { name: string; type: ElementType | undefined; target: Allocation | undefined }[];
}

/** Hints at the common slips of a program's host code. Only the first call from each line counts. */
export class ProgramHints {
  private readonly sources: Sources;
  private readonly copies = new Map<string, [CallPlace, Allocation, bytes: number]>();
  private readonly launches = new Map<string, [CallPlace, Described]>();

  constructor(files: readonly SourceFile[]) {
    this.sources = new Sources(files);
  }

  /** For a copy or a memset that starts at the start of `allocation`, even one that is refused. */
  copied(place: CallPlace, allocation: Allocation, bytes: number): void {
    if (!this.copies.has(keyOf(place))) this.copies.set(keyOf(place), [place, allocation, bytes]);
  }

  /** Even for one that is refused. */
  launched(place: CallPlace, launch: ProgramLaunch): void {
    if (this.launches.has(keyOf(place))) return;
    const { body, parameters = [] } = this.sources.kernel(launch.kernel) ?? {};
    const described: Described = { ...launch, body, integers: new Map(), pointers: [] };
    for (const [index, { value, target }] of launch.args.entries()) {
      const declaration = parameters[index]?.replace(QUALIFIERS, '').trim() ?? '';
      const [, typeName = '', star, name = '', brackets] = PARAMETER.exec(declaration) ?? [];
      const size = sizeOfType(typeName);
      if (star ?? brackets)
        described.pointers.push({
          name,
          type: size ? { name: typeName, size } : undefined,
          target,
        });
      else if (/\b(?:int|unsigned|long|size_t|u?int(?:\d+_t)?)$/.test(typeName))
        described.integers.set(name, value);
    }
    this.launches.set(keyOf(place), [place, described]);
  }

  /** `diagnostics` are all that the run has given. */
  report(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    const launches = [...this.launches.values()];
    const hints = [
      ...this.allocationHints(diagnostics),
      ...[...this.copies.values()].flatMap((copy) => this.copyHint(...copy)),
      ...launches.flatMap((launch) => this.sharedHint(...launch, diagnostics)),
      ...launches.flatMap((launch) => this.gridHint(...launch)),
    ];
    return [...new Map(hints.map((hint) => [keyOf(hint) + hint.code, hint])).values()];
  }

  private typeOf(allocation: Allocation): ElementType | undefined {
    const pointers = [...this.launches.values()].flatMap(([, launch]) => launch.pointers);
    return pointers.find(({ target }) => target === allocation)?.type;
  }

  /** The size argument of a call, if nothing in it speaks of bytes. */
  private countAt(
    place: CallPlace,
    names: RegExp,
    index: number,
    size: number,
  ): string | undefined {
    const { sources } = this;
    const expression = sources.argumentsAt(place.file, place.line, names)[index];
    if (!expression || mentionsBytes(expression, { size })) return undefined;
    const expanded = sources.expand(expression);
    // A name with no definition in sight is a parameter, and "size" may be either.
    const isUnknown = expanded === expression && /size|len/i.test(expression);
    const isBytes =
      /sizeof|bytes/i.test(expanded) ||
      (/size/i.test(expression) && mentionsBytes(expanded, { size }));
    return isUnknown || isBytes ? undefined : expression;
  }

  private allocationHints(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    const hasOverrun = diagnostics.some(({ code }) => code === 'out-of-bounds');
    const indexed = [...this.launches.values()].flatMap(([, launch]) => {
      const values = [...launch.integers.values()];
      const counts = [...values, ...values.flatMap((a) => values.map((b) => a * b))];
      const [block, grid] = [elementCount(launch.threads), elementCount(launch.groups)];
      const isCount = (bytes: number): boolean =>
        counts.includes(bytes) || Math.ceil(bytes / block) === grid;
      return launch.args.flatMap(({ target }) =>
        hasOverrun && target && isCount(target.bytes) ? [{ target, times: undefined }] : [],
      );
    });
    const overfilled = [...this.copies.values()]
      .map(([, target, bytes]) => ({ target, times: bytes / target.bytes }))
      .filter(({ target, times }) => [...USUAL_SIZES, this.typeOf(target)?.size].includes(times));

    return [...indexed, ...overfilled].flatMap(({ target, times }) => {
      const type = this.typeOf(target);
      const size = type?.size ?? times ?? 1;
      const count = size > 1 && this.countAt(target.place, ALLOCATORS, 1, size);
      return count ? [byteHint(target.place, 'The size', count, target.bytes, type, size)] : [];
    });
  }

  private copyHint(place: CallPlace, allocation: Allocation, bytes: number): Diagnostic[] {
    const type = this.typeOf(allocation);
    const size = allocation.bytes / bytes;
    const fits = type ? size === type.size && size > 1 : USUAL_SIZES.includes(size);
    // A copy of the first element is often written with its size as a number.
    const count = fits && bytes > 16 && this.countAt(place, COPIERS, 2, size);
    return count ? [byteHint(place, 'The size', count, bytes, type, size)] : [];
  }

  private configurationAt({ file, line }: CallPlace): string[] {
    return splitArguments(CONFIGURATION.exec(this.sources.from(file, line))?.[1] ?? '');
  }

  private sharedHint(
    place: CallPlace,
    { kernel, threads, sharedBytes }: ProgramLaunch,
    diagnostics: readonly Diagnostic[],
  ): Diagnostic[] {
    const array = dynamicSharedArray(this.sources, kernel);
    const count = this.configurationAt(place)[2];
    if (!array || !count || !overranShared(diagnostics, array.variable)) return [];
    const { type } = array;
    if (!looksLikeCount(this.sources.expand(count), sharedBytes, elementCount(threads), type))
      return [];
    return [byteHint(place, 'The third launch parameter', count, sharedBytes, type, type.size)];
  }

  private gridHint(place: CallPlace, launch: Described): Diagnostic[] {
    const { kernel, groups, threads, body, integers, pointers } = launch;
    const grid = this.sources.expand(this.configurationAt(place)[0] ?? '');
    // Another launch may take the rest.
    const isShared = [...this.launches.values()].some(
      ([, other]) => other.kernel === kernel && other.groups.join() !== groups.join(),
    );
    if (body === undefined || isShared) return [];
    const lengths = pointers.map(({ name, type, target }): [string, number] => [
      name,
      Number(target?.bytes) / Number(type?.size),
    ]);
    const short = findShortGrid({
      isDivided: grid.includes('/'),
      groups,
      threads,
      body,
      integers,
      lengths: new Map(lengths),
    });
    // In C, ceil(n / 256) has rounded down before it rounds up.
    const roundsUp = /[-+]\s*\d+\s*\)\s*\/|div_?up|ceil_?div|cdiv/i;
    if (!short || (groups[short.axis]! <= 2 && roundsUp.test(grid))) return [];
    const size = short.name.startsWith('len(') ? 'n' : short.name;
    const block = threads[short.axis]!;
    const advice = `Round up with (${size} + ${block - 1}) / ${block}, and let the extra threads do nothing.`;
    return [diagnostic('warning', 'short-grid', `${short.message} ${advice}`, place)];
  }
}

function byteHint(
  place: CallPlace,
  what: string,
  count: string,
  bytes: number,
  type: ElementType | undefined,
  size: number,
): Diagnostic {
  const room = type
    ? describeRoom(what, bytes, type)
    : `${what} counts bytes, not elements, and ${count} is only ${formatCount(bytes)}.`;
  const message = `${room} Write ${timesSize(count, type ? `sizeof(${type.name})` : size)}.`;
  return diagnostic('warning', 'byte-count', message, { file: place.file, line: place.line });
}
