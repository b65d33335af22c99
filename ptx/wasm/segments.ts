import {
  FIXED,
  type Access,
  type Block,
  type Compute,
  type Exit,
  type Op,
  type Word,
} from '../program/ir.ts';
import { INTEGER } from '../program/primitives.ts';

/** Ops that run together for four lanes at a time, with their values in the engine's registers. */
export interface Segment {
  kind: 'segment';
  ops: (Compute | Access)[];
  /** What it writes that something later may read. */
  liveOut: Word[];
}

export type Piece = Segment | Op;

/** Engines compile long functions slowly, and allow them only so many locals. */
const LONGEST_SEGMENT = 400;

export function readByExit(exit: Exit): Word[] {
  if (exit.kind === 'branch') return [exit.condition];
  if (exit.kind === 'indirect') return [exit.target];
  if (exit.kind === 'collective')
    return [FIXED.members, FIXED.sent, FIXED.sent + 1, FIXED.sourceLane];
  return exit.kind === 'barrier'
    ? [exit.barrier.id, exit.barrier.threads ?? FIXED.sent, FIXED.sent]
    : [];
}

/** Registers that only ever hold one uniform, such as a parameter. Segments read the uniform instead. */
export function uniformCopies(blocks: readonly Block[]): Map<Word, Word> {
  const sources = new Map<Word, Word | undefined>();
  for (const op of blocks.flatMap((block) => block.ops)) {
    const isCopy = op.kind === 'compute' && op.primitive === INTEGER.move && op.inputs[0]! < 0;
    for (const word of op.outputs)
      sources.set(word, isCopy && !sources.has(word) ? op.inputs[0] : undefined);
  }
  return new Map(
    [...sources].flatMap(([word, source]) =>
      word >= FIXED.end && source !== undefined ? [[word, source]] : [],
    ),
  );
}

/** Words that some block reads from the registers before it writes them. No other word outlives its block. */
export function wordsBetweenBlocks(
  blocks: readonly Block[],
  readsOf: (op: Op) => Word[],
): Set<Word> {
  const carried = new Set<Word>();
  for (const { ops, exit, site } of blocks) {
    const written = new Set<Word>();
    for (const op of ops) {
      for (const word of readsOf(op)) if (!written.has(word)) carried.add(word);
      for (const word of op.outputs) written.add(word);
    }
    for (const word of readByExit(exit)) if (!written.has(word)) carried.add(word);
    // A fault follows return addresses to find the user's line.
    if (site?.returnAddress !== undefined) carried.add(site.returnAddress);
  }
  return carried;
}

/** Lanes must see each other's accesses in program order, which running four at a time would break. */
function conflicts(a: Access, b: Access): boolean {
  if ((a.kind === 'load' && b.kind === 'load') || a.space === 'local' || b.space === 'local')
    return false;
  return a.space === b.space || a.space === 'generic' || b.space === 'generic';
}

export function splitBlock(
  block: Block,
  carried: ReadonlySet<Word>,
  isVector: (op: Compute) => boolean,
  readsOf = (op: Op): Word[] => op.inputs,
): Piece[] {
  const pieces: Piece[] = [];
  for (const op of block.ops) {
    const last = pieces.at(-1);
    if (op.kind === 'effect' || (op.kind === 'compute' && !isVector(op))) pieces.push(op);
    else if (
      last?.kind === 'segment' &&
      last.ops.length < LONGEST_SEGMENT &&
      (op.kind === 'compute' ||
        last.ops.every((other) => other.kind === 'compute' || !conflicts(op, other)))
    ) {
      last.ops.push(op);
    } else pieces.push({ kind: 'segment', ops: [op], liveOut: [] });
  }

  const readLater = new Set(readByExit(block.exit));
  const overwritten = new Set<Word>();
  for (const piece of pieces.toReversed()) {
    const ops = piece.kind === 'segment' ? piece.ops : [piece];
    if (piece.kind === 'segment') {
      const written = new Set(ops.flatMap((op) => op.outputs));
      piece.liveOut = [...written].filter(
        (word) => readLater.has(word) || (carried.has(word) && !overwritten.has(word)),
      );
    }
    for (const op of ops.toReversed()) {
      for (const word of op.outputs) {
        overwritten.add(word);
        readLater.delete(word);
      }
      for (const word of readsOf(op)) readLater.add(word);
    }
  }
  return pieces;
}
