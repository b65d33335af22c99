import { SHUFFLE, SYNC } from '../instructions/synchronize.ts';
import type { Tier } from '../machine/launch.ts';
import { AT, MOST_PAGES, type Memory } from '../machine/memory.ts';
import { NO_PC } from '../machine/paths.ts';
import { TURN } from '../machine/warp.ts';
import { FIXED, type Block, type Op, type Program, type Word } from '../program/ir.ts';
import { bindCode } from './bind.ts';
import {
  control,
  flattenInto,
  FunctionWriter,
  HEADER,
  i32,
  i32x4,
  name,
  section,
  signature,
  TYPE,
  unsigned,
  v128,
  vector,
  type Code,
} from './encode.ts';
import type { Fused } from './fusion.ts';
import type { Line } from './lane-lines.ts';
import { ACTIVE, IMPORT, REGISTERS, SegmentWriter, type Context } from './segment-writer.ts';
import { splitBlock, uniformCopies, wordsBetweenBlocks, type Piece } from './segments.ts';
import { readsBeside, traceAddresses, withoutAddresses, writePlaces } from './strides.ts';
import { vectorPrimitives } from './vector-primitives.ts';

/**
 * The quick tier. Each block is a small function, so the engine compiles only those that run and
 * optimises only those that are hot. What parts or stops lanes is left to the scheduler.
 */

const SIGNATURE = { perform: 0, resolve: 1, block: 2, run: 3 } as const;
const FIRST_BLOCK = Object.keys(IMPORT).length;
const { i32: I32 } = TYPE;
const ZERO = i32.constant(0);
/** Each block gets a second function for whole warps, unless writing it would cost more than it saves. */
const MOST_OPS_WRITTEN_TWICE = 20_000;
/** A warp that exits elsewhere goes back to the scheduler. */
const MOST_ENDS_TRIED = 8;
const SHARED_LIMITS = [3, 1, unsigned(MOST_PAGES)];
const QUADS = [0, 1, 2, 3, 4, 5, 6, 7];

function loadQuad(word: Word, quad: number): Code {
  return word < 0
    ? v128.load(ZERO, AT.uniforms + 128 * ~word)
    : v128.load(REGISTERS, 128 * word + 16 * quad);
}

/** Takes the exits that keep all the active lanes together. */
function writeExit(writer: FunctionWriter, { exit, pc }: Block): void {
  const goTo = (block: Block): Code => control.return(i32.constant(block.pc));
  if (exit.kind === 'jump') writer.emit(goTo(exit.to));
  if (exit.kind === 'branch') {
    const bits = QUADS.map((quad) =>
      i32.shl(i32x4.bitmask(loadQuad(exit.condition, quad)), i32.constant(4 * quad)),
    );
    const taken = writer.keep(
      i32.and(
        bits.reduce((all, one) => i32.or(all, one)),
        ACTIVE,
      ),
      I32,
    );
    writer.emit(
      control.when(i32.eq(taken, ACTIVE), goTo(exit.to)),
      control.when(i32.eqz(taken), goTo(exit.otherwise)),
    );
  }
  if (exit.kind === 'collective' && (exit.collective === SHUFFLE || exit.collective === SYNC)) {
    const copies = Array.from({ length: exit.collective === SHUFFLE ? 32 : 0 }, (_, lane) => {
      const source = i32.and(
        i32.load(REGISTERS, 128 * FIXED.sourceLane + 4 * lane),
        i32.constant(31),
      );
      const value = i32.load(
        i32.add(REGISTERS, i32.shl(source, i32.constant(2))),
        128 * FIXED.sent,
      );
      return i32.store(REGISTERS, 128 * FIXED.received + 4 * lane, value);
    });
    writer.emit(control.when(i32.eq(ACTIVE, i32.constant(-1)), copies, goTo(exit.to)));
  }
  writer.emit(control.return(i32.constant(~pc)));
}

function callInterpreter(op: Op, context: Context): Code {
  const call = control.call(IMPORT.perform, i32.constant(context.numberOf(op)));
  const word = op.kind === 'effect' ? op.onlyIf : undefined;
  if (word === undefined) return call;
  const any = QUADS.map((quad) => loadQuad(word, quad)).reduce((all, one) => v128.or(all, one));
  return control.when(v128.anyTrue(any), call);
}

function writeBlock(
  writer: FunctionWriter,
  block: Block,
  pieces: Piece[],
  context: Context,
  isWhole: boolean,
  places?: ReadonlyMap<Op, Line>,
): void {
  writer.emit(i32.store(ZERO, AT.fuel, i32.sub(i32.load(ZERO, AT.fuel), i32.constant(block.cost))));
  for (const piece of pieces) {
    if (piece.kind === 'segment') new SegmentWriter(writer, context, isWhole, places).write(piece);
    else writer.emit(callInterpreter(piece, context));
  }
  writeExit(writer, block);
}

/** The functions for whole warps start at slot `wholeStart` of the table. */
function writeRun(wholeStart: number): Code {
  const [pc, limit] = [2, 3];
  const writer = new FunctionWriter(4);
  const start = writer.keep(
    i32.select(i32.constant(wholeStart), ZERO, i32.eq(ACTIVE, i32.constant(-1))),
    I32,
  );
  const slot = i32.add(control.get(pc), start);
  const step = control.set(pc, control.callIndirect(SIGNATURE.block, slot, REGISTERS, ACTIVE));
  const goesOn = i32.and(
    i32.ltU(control.get(pc), control.get(limit)),
    i32.gtS(i32.load(ZERO, AT.fuel), ZERO),
  );
  writer.emit(control.doWhile(step, goesOn), control.get(pc));
  return writer.finish();
}

/** See `Tier.runThrough`. It takes the first warp's registers, how far on the next one's are, the last warp and the entry. */
function writeRunThrough(run: number, blocks: Block[]): Code {
  const [registers, apart, last, entry] = [0, 1, 2, 3].map(control.get) as [Code, Code, Code, Code];
  const writer = new FunctionWriter(4);
  const counter = writer.local(I32);
  const warp = control.get(counter);
  const turn = writer.capture(() => {
    writer.emit(i32.store(ZERO, AT.warp, warp), i32.store(ZERO, AT.fuel, i32.constant(TURN)));
    const own = i32.add(registers, i32.mul(warp, apart));
    const reached = writer.keep(
      control.call(run, own, i32.constant(-1), entry, i32.constant(NO_PC)),
      I32,
    );
    const ends = blocks.filter(({ exit }) => exit.kind === 'end').slice(-MOST_ENDS_TRIED);
    const hasExited = ends.reduce(
      (any, { pc }) => i32.or(any, i32.eq(reached, i32.constant(~pc))),
      ZERO,
    );
    writer.emit(
      control.when(i32.or(i32.eqz(hasExited), i32.eq(warp, last)), control.return(reached)),
      control.set(counter, i32.add(warp, i32.constant(1))),
    );
  });
  writer.emit(control.doWhile(turn, i32.constant(1)), ZERO);
  return writer.finish();
}

export async function compileProgram(
  program: Program,
  fused: Fused | undefined,
): Promise<(memory: Memory) => Promise<Tier>> {
  const bind = generateCode(program, fused);
  return async (memory) => bind(memory);
}

/** Generates a program's code once. The result binds it to a memory. */
export function generateCode(
  { blocks, uniforms, entry }: Program,
  fused: Fused | undefined,
  marks = false,
): (memory: Memory) => Tier {
  const ops: Op[] = [];
  const [primitives, copies] = [vectorPrimitives(fused), uniformCopies(blocks)];
  const numberOf = (op: Op): number => ops.push(op) - 1;
  const context: Context = { uniforms, primitives, copies, marks, numberOf };
  const isVector = (op: Op): boolean =>
    op.kind !== 'effect' && (op.kind !== 'compute' || primitives.has(op.primitive.name));
  const carried = wordsBetweenBlocks(blocks, (op) =>
    isVector(op) ? op.inputs.filter((word) => !copies.has(word)) : op.inputs,
  );
  const pieces = blocks.map((block) => splitBlock(block, carried, isVector));
  const isSmall =
    blocks.reduce((count, block) => count + block.ops.length, 0) <= MOST_OPS_WRITTEN_TWICE;
  const functions = (isSmall ? [false, true] : [false]).flatMap((isWhole) =>
    blocks.map((block) => {
      const writer = new FunctionWriter(2);
      const traced = isWhole ? traceAddresses(block) : [];
      const writeStrided = (): void => {
        const places = writePlaces(writer, traced, context);
        const rest = withoutAddresses(block, places, carried);
        const own = splitBlock(rest, carried, isVector, readsBeside(places));
        writeBlock(writer, block, own, context, true, places);
      };
      if (traced.length > 0) writer.emit(control.block(writer.capture(writeStrided)));
      writeBlock(writer, block, pieces[block.pc]!, context, isWhole);
      return writer.finish();
    }),
  );
  const runIndex = FIRST_BLOCK + functions.length;
  const bytes = flattenInto(
    [],
    [
      HEADER,
      section(1, [
        signature([I32], []),
        signature([I32, I32], []),
        signature([I32, I32], [I32]),
        signature([I32, I32, I32, I32], [I32]),
      ]),
      section(2, [
        ...(['perform', 'resolve'] as const).map((each) => [
          name('host'),
          name(each),
          0,
          SIGNATURE[each],
        ]),
        [name('host'), name('memory'), 2, marks ? SHARED_LIMITS : [0, 1]],
      ]),
      section(3, [...functions.map(() => SIGNATURE.block), SIGNATURE.run, SIGNATURE.run]),
      section(4, [[0x70, 0, unsigned(functions.length)]]),
      section(
        7,
        ['run', 'runThrough'].map((each, at) => [name(each), 0, unsigned(runIndex + at)]),
      ),
      section(9, [
        [0, ZERO, control.end, vector(functions.map((_, slot) => unsigned(FIRST_BLOCK + slot)))],
      ]),
      section(10, [
        ...functions,
        writeRun(functions.length - blocks.length),
        writeRunThrough(runIndex, blocks),
      ]),
    ],
  );
  const module = new WebAssembly.Module(Uint8Array.from(bytes));

  return (memory) => bindCode(module, ops, memory, entry.pc);
}
