/** Copies of the memory are compared a page at a time, since nearly every page is changed by one thread or none. */
const PAGE = 1 << 16;
const BLANK = new Uint8Array(PAGE);

/** As quick as `memcmp`, which the language does not have. */
export type IsSame = (a: Uint8Array, b: Uint8Array) => boolean;

/** The same stretch of each copy, from start to end. */
function* pagesOf<Copies extends Uint8Array[]>(...copies: Copies): Generator<Copies> {
  for (let at = 0; at < copies[0]!.length; at += PAGE)
    yield copies.map((copy) => copy.subarray(at, at + PAGE)) as Copies;
}

/** Leaves pages that are right alone, since the first write to a fresh one costs more than any copy. */
export function overwrite(into: Uint8Array, from: Uint8Array, isSame: IsSame): void {
  for (const [old, wanted] of pagesOf(into, from)) if (!isSame(old, wanted)) old.set(wanted);
}

export function clear(bytes: Uint8Array, isSame: IsSame): void {
  for (const [page] of pagesOf(bytes)) overwrite(page, BLANK.subarray(0, page.length), isSame);
}

/** One region: as it is here, as it was before a partner's blocks, and as that partner left and marked it. */
export type Versions = [
  ours: Uint8Array,
  before: Uint8Array,
  theirs: Uint8Array,
  marks: Uint8Array,
];

/** Takes the partner's changes over. False, with none taken, if it touched a byte that has been changed here. */
export function merge(regions: Versions[], isSame: IsSame): boolean {
  const pages = regions.flatMap((versions) => [...pagesOf(...versions)]);
  const changedHere = new Set(pages.filter(([ours, before]) => !isSame(ours, before)));
  const contested = [...changedHere].filter(
    ([, , , marks]) => !isSame(marks, BLANK.subarray(0, marks.length)),
  );
  if (contested.some(isStale)) return false;
  for (const page of pages) if (!changedHere.has(page)) overwrite(page[0], page[2], isSame);
  contested.forEach(blend);
  return true;
}

/** A region's last word may run past its end, into the padding that it always has. */
function wordsOf({ buffer, byteOffset, length }: Uint8Array): Int32Array {
  return new Int32Array(buffer, byteOffset, Math.ceil(length / 4));
}

function isStale([ours, before, , marks]: Versions): boolean {
  const [now, then, mask] = [wordsOf(ours), wordsOf(before), wordsOf(marks)];
  for (let at = 0; at < mask.length; at++)
    if (((now[at]! ^ then[at]!) & mask[at]!) !== 0) return true;
  return false;
}

function blend([ours, , theirs, marks]: Versions): void {
  const [into, from, mask] = [wordsOf(ours), wordsOf(theirs), wordsOf(marks)];
  for (let at = 0; at < mask.length; at++) into[at]! ^= (into[at]! ^ from[at]!) & mask[at]!;
}
