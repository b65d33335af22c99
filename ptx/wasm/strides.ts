import { BIAS, REGION } from '../machine/memory.ts';
import type { Access, Block, Op, Word } from '../program/ir.ts';
import { i32, type Code, type FunctionWriter } from './encode.ts';
import { LINE_RULES, LineWriter, type Line } from './lane-lines.ts';
import { regionEntry, regionLimit, regionStart } from './regions.ts';
import { REGISTERS, type Context } from './segment-writer.ts';
import { readByExit } from './segments.ts';

/**
 * Most addresses step evenly from lane to lane. A block can then work each out and check it once for
 * the whole warp, before any op runs. If one is uneven or wrong, the usual code runs instead.
 */

/** Each traced op takes several locals, of which engines allow only so many. */
const LONGEST_BLOCK = 2000;

const addressOf = (op: Op): Word[] => op.inputs.slice(0, 2);

/** The accesses whose addresses follow from what the block starts with, and the ops that lead to them. */
export function traceAddresses({ ops }: Block): Op[] {
  // An effect may free the memory that a later access reaches.
  if (ops.length > LONGEST_BLOCK || ops.some((op) => op.kind === 'effect')) return [];
  const unknown = new Set<Word>();
  const traceable = ops.filter((op) => {
    const isTraceable =
      op.kind === 'compute'
        ? LINE_RULES.has(op.primitive.name) && !op.inputs.some((word) => unknown.has(word))
        : op.kind !== 'effect' &&
          (op.space === 'global' || op.space === 'shared') &&
          !addressOf(op).some((word) => unknown.has(word));
    for (const word of op.outputs)
      if (isTraceable && op.kind === 'compute') unknown.delete(word);
      else unknown.add(word);
    return isTraceable;
  });
  return withoutUnread(
    traceable,
    () => false,
    (op) => (op.kind === 'compute' ? op.inputs : addressOf(op)),
  );
}

/** Drops the computations whose results are read neither by a later op nor after them all. */
function withoutUnread(
  ops: Op[],
  isReadAfter: (word: Word) => boolean,
  readsOf: (op: Op) => Word[],
): Op[] {
  const isRead = new Map<Word, boolean>();
  const kept = ops.toReversed().filter((op) => {
    const isUsed = op.outputs.some((word) => isRead.get(word) ?? isReadAfter(word));
    if (op.kind === 'compute' && !isUsed) return false;
    for (const word of op.outputs) isRead.set(word, false);
    for (const word of readsOf(op)) isRead.set(word, true);
    return true;
  });
  return kept.reverse();
}

/** Emits the checks for what `traceAddresses` gave. Gives each access's place in the memory. */
export function writePlaces(
  writer: FunctionWriter,
  traced: Op[],
  { copies, uniforms }: Context,
): Map<Op, Line> {
  const lines = new LineWriter(writer, REGISTERS);
  const known = new Map<Word, Line>();
  const lineOf = (register: Word): Line => {
    const word = copies.get(register) ?? register;
    const uniform = word < 0 ? uniforms[~word] : undefined;
    if (uniform?.kind === 'constant') return { first: i32.constant(uniform.value) };
    if (!known.has(word)) known.set(word, lines.read(word));
    return known.get(word)!;
  };
  const placeOf = ({ space, bytes, inputs }: Access): Line => {
    const { first, steps } = lineOf(inputs[0]!);
    const entry: Code =
      space === 'shared'
        ? i32.constant(16 * REGION.shared)
        : regionEntry(writer, lines.flat(lineOf(inputs[1]!)), REGION.parameters);
    const offset = lines.line(i32.xor(first, i32.constant(BIAS)), steps);
    const bits = steps ? i32.or(first, i32.or(...steps)) : first;
    lines.giveUpIf(i32.and(bits, i32.constant(bytes - 1)));
    lines.giveUpIf(i32.eqz(i32.ltU(lines.highest(offset, i32.ltU), regionLimit(entry, bytes))));
    return lines.line(i32.add(regionStart(entry), offset.first), steps);
  };
  const places = new Map<Op, Line>();
  for (const op of traced) {
    if (op.kind === 'compute')
      known.set(op.outputs[0]!, LINE_RULES.get(op.primitive.name)!(lines, op.inputs.map(lineOf)));
    else if (op.kind !== 'effect') places.set(op, placeOf(op));
  }
  return places;
}

/** What an op still reads, once some accesses have their `places`. */
export function readsBeside(places: ReadonlyMap<Op, Line>): (op: Op) => Word[] {
  return (op) => (places.has(op) ? op.inputs.slice(2) : op.inputs);
}

/** The block without the arithmetic that served only the addresses in `places`. */
export function withoutAddresses(
  block: Block,
  places: ReadonlyMap<Op, Line>,
  carried: ReadonlySet<Word>,
): Block {
  const byExit = readByExit(block.exit);
  const isReadAfter = (word: Word): boolean => carried.has(word) || byExit.includes(word);
  return { ...block, ops: withoutUnread(block.ops, isReadAfter, readsBeside(places)) };
}
