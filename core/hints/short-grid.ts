import type { Triple } from '../device.ts';
import { elementCount } from '../scalar.ts';
import { formatCount, plural } from '../wording.ts';

/** A grid that was worked out by dividing and rounding down, so that the last items get no thread. */

export interface GridFacts {
  groups: Triple;
  threads: Triple;
  /** Whether whoever launched it wrote a division for the grid. */
  isDivided: boolean;
  /** The kernel's source, between its braces. */
  body: string;
  /** Its whole-number arguments. */
  integers: ReadonlyMap<string, number>;
  /** The elements that each pointer has, by its own type. */
  lengths: ReadonlyMap<string, number>;
}

export interface ShortGrid {
  axis: number;
  /** What the grid should cover, as the source writes it. */
  name: string;
  message: string;
}

/** Signs that a thread takes more than one item. */
const STRIDES =
  /\b(?:gridDim|get_global_size|get_num_groups|num_threads|num_workgroups)\b|\+=\s*(?:blockDim|get_local_size)/;
const NAME = String.raw`(?:\w+\.)?\w+`;
/** An index, and the length of an array or the product of names that it is held below. */
const BOUND = new RegExp(
  String.raw`\b(${NAME})\s*(?:<|>=)\s*(?:arrayLength\(&(\w+)\)|(${NAME}(?:\s*\*\s*${NAME})?))(?![\w.(]|\s*[-+*/])`,
  'g',
);
const GRID_AXIS = /\bget_(?:global|group)_id\s*\(\s*(\d)|\b(?!threadIdx|blockDim)\w+\.([xyz])\b/g;
/** Each costs a search of the kernel. */
const MOST_BOUNDS = 200;

interface Size {
  axis: number;
  name: string;
  size: number;
}

/** The one axis of the grid that an index is made from. */
function axisOf(index: string, body: string): number | undefined {
  const definition = new RegExp(`\\b${index}\\s*=(?!=)([^;,]*)`).exec(body)?.[1] ?? '';
  const axes = [...`${index} ${definition}`.matchAll(GRID_AXIS)].map(([, number, letter]) =>
    letter ? 'xyz'.indexOf(letter) : Number(number),
  );
  return new Set(axes).size === 1 ? axes[0] : undefined;
}

/** What its ifs hold its indexes below. A kernel with none has a thread for each element of its buffers. */
function sizesOf({ body, integers, lengths, groups, threads, isDivided }: GridFacts): Size[] {
  const [first, ...others] = lengths;
  if (first && !/\b(?:if|for|while|loop)\b|\?/.test(body)) {
    const isFlat = [...groups.slice(1), ...threads.slice(1)].every((extent) => extent === 1);
    const isElementwise = isFlat && isDivided && others.every(([, length]) => length === first[1]);
    return isElementwise ? [{ axis: 0, name: `len(${first[0]})`, size: first[1] }] : [];
  }
  const conditions = body.match(/\bif\b[^{;]*/g)?.join(';') ?? '';
  const bounds = [...conditions.matchAll(BOUND)].flatMap(([, index = '', buffer, product]) => {
    const factors = product?.split('*').map((name) => integers.get(name.trim().split('.').at(-1)!));
    const size = factors ? elementCount(factors.map(Number)) : lengths.get(buffer!);
    return size ? [{ index, name: product ?? `len(${buffer})`, size }] : [];
  });
  if (bounds.length > MOST_BOUNDS) return [];
  return bounds.flatMap(({ index, ...bound }) => {
    const axis = axisOf(index, body);
    return axis === undefined ? [] : [{ axis, ...bound }];
  });
}

export function findShortGrid(facts: GridFacts): ShortGrid | undefined {
  if (STRIDES.test(facts.body)) return undefined;
  const sizes = sizesOf(facts);
  for (const { axis, name, size } of sizes) {
    const [groups = 1, threads = 1] = [facts.groups[axis], facts.threads[axis]];
    const covered = groups * threads;
    const wasMadeForAnother = sizes.some(
      (other) => other.axis === axis && Math.ceil(other.size / threads) === groups,
    );
    // The size of a buffer whose type is not known is NaN.
    if (wasMadeForAnother || !(covered < size && size < covered + threads)) continue;
    const along = sizes.some((other) => other.axis > 0) ? ` along ${'xyz'[axis]}` : '';
    const message = `The grid was rounded down${along}: ${plural(groups, 'block')} of ${formatCount(threads)} make ${plural(covered, 'thread')}, and ${name} is ${formatCount(size)}, so the last ${formatCount(size - covered)} get none.`;
    return { axis, name, message };
  }
  return undefined;
}
