import { AT, BIAS, REGION } from '../machine/memory.ts';
import type { Access, Compute, Op, Uniform, Word } from '../program/ir.ts';
import { INTEGER } from '../program/primitives.ts';
import { control, i32, i32x4, TYPE, v128, type Code, type FunctionWriter } from './encode.ts';
import { HALF, type Line } from './lane-lines.ts';
import { LANES, QuadMoves } from './quad-moves.ts';
import { regionEntry, regionLimit, regionStart } from './regions.ts';
import type { Segment } from './segments.ts';
import { splat, withCardNaN, type VectorPrimitive } from './vector-primitives.ts';

/** A block's function takes the address of the warp's registers, and its active lanes. */
export const [REGISTERS, ACTIVE] = [control.get(0), control.get(1)];
export const IMPORT = { perform: 0, resolve: 1 } as const;

export interface Context {
  uniforms: readonly Uniform[];
  copies: ReadonlyMap<Word, Word>;
  primitives: ReadonlyMap<string, VectorPrimitive>;
  /** Whether to mark each byte outside shared and local memory that is read or written; see `AT.marks`. */
  marks: boolean;
  /** The number by which an import knows an op. */
  numberOf(op: Op): number;
}

interface Value {
  code: Code;
  /** Set while a NaN in it may have the engine's bits. They matter only once it stops being a float. */
  raw?: { format: 'f32' | 'f64'; words: Code[]; index: number };
}

/** Emits a segment as a loop over the eight quads of a warp, which skips those with no active lane. */
export class SegmentWriter {
  private readonly values = new Map<Word, Value>();
  /** The quad's byte offset within a register, and its place in the warp's registers. */
  private readonly offset: number;
  private quad: Code = [];
  /** The quad's active lanes: as an offset into the tables of masks, and as a vector. */
  private row: Code = [];
  private mask: Code = [];
  private readonly windows = new Map<string, { start: Code; limit: Code }>();

  constructor(
    private readonly writer: FunctionWriter,
    private readonly context: Context,
    /** The code is for warps whose lanes are all active, and needs no masks. */
    private readonly isWhole: boolean,
    /** The accesses that have been checked for the whole warp, and where they land. */
    private readonly places: ReadonlyMap<Op, Line> = new Map(),
  ) {
    this.offset = writer.local(TYPE.i32);
  }

  write({ ops, liveOut }: Segment): void {
    const { writer } = this;
    const offset = control.get(this.offset);
    for (const op of ops) if (op.kind !== 'compute' && !this.places.has(op)) this.prepareWindow(op);
    const body = writer.capture(() => {
      const nibble = i32.and(i32.shrU(ACTIVE, i32.shrU(offset, i32.constant(2))), i32.constant(15));
      this.row = this.isWhole
        ? i32.constant(16 * 15)
        : writer.keep(i32.shl(nibble, i32.constant(4)), TYPE.i32);
      const work = writer.capture(() => {
        this.quad = writer.keep(i32.add(REGISTERS, offset), TYPE.i32);
        if (!this.isWhole) this.mask = writer.keep(v128.load(this.row, AT.quadMasks));
        for (const op of ops) {
          if (op.kind === 'compute') this.compute(op);
          else this.access(op);
        }
        this.storeRegisters(liveOut);
      });
      writer.emit(
        control.when(this.row, work),
        control.set(this.offset, i32.add(offset, i32.constant(16))),
      );
    });
    writer.emit(
      control.set(this.offset, i32.constant(0)),
      control.doWhile(body, i32.ltU(offset, i32.constant(128))),
    );
  }

  private storeRegisters(words: readonly Word[]): void {
    const { writer, quad } = this;
    for (const word of words) {
      const value = this.bits(word);
      writer.emit(
        v128.store(
          quad,
          128 * word,
          this.isWhole ? value : v128.bitselect(value, v128.load(quad, 128 * word), this.mask),
        ),
      );
    }
  }

  private masked(value: Code): Code {
    return this.isWhole ? value : v128.and(value, this.mask);
  }

  private valueOf(register: Word): Value {
    const word = this.context.copies.get(register) ?? register;
    if (!this.values.has(word)) {
      const load =
        word < 0
          ? v128.load(i32.constant(0), AT.uniforms + 128 * ~word)
          : v128.load(this.quad, 128 * word);
      this.values.set(word, { code: this.writer.keep(load) });
    }
    return this.values.get(word)!;
  }

  private bits(word: Word): Code {
    const { code, raw } = this.valueOf(word);
    if (!raw) return code;
    this.values.set(word, {
      code: this.writer.keep(withCardNaN(raw.format, raw.words, raw.index)),
    });
    return this.valueOf(word).code;
  }

  private compute({ primitive, inputs, outputs }: Compute): void {
    const { writer, context, values } = this;
    if (primitive === INTEGER.move) return void values.set(outputs[0]!, this.valueOf(inputs[0]!));
    const vector = context.primitives.get(primitive.name)!;
    const reads = primitive.name.slice(-3);
    // Only a whole value of the format that it was made in may stay raw: half of a double may not.
    const staysRaw = (at: number): boolean => {
      const { raw } = this.valueOf(inputs[at]!);
      if (!vector.readsFloats || raw?.format !== reads) return false;
      return (
        reads === 'f32' ||
        (raw.index === at % 2 && this.valueOf(inputs[at ^ 1]!).raw?.words === raw.words)
      );
    };
    const uniformOf = (word: Word): Uniform | undefined =>
      word < 0 ? context.uniforms[~word] : undefined;
    const results = vector.emit({
      writer,
      inputs: inputs.map((word, at) => (staysRaw(at) ? this.valueOf(word).code : this.bits(word))),
      constants: inputs
        .map(uniformOf)
        .map((uniform) => (uniform?.kind === 'constant' ? uniform.value : undefined)),
    });
    const words = results.map((code) => writer.keep(code));
    const { makes: format } = vector;
    outputs.forEach((word, index) =>
      values.set(word, { code: words[index]!, raw: format && { format, words, index } }),
    );
  }

  /** A region's start and its limit for an access of this size, both in terms of an address's low word. */
  private bounds(entry: Code, bytes: number): { start: Code; limit: Code } {
    const biased = (value: Code): Code =>
      this.writer.keep(i32x4.splat(i32.xor(value, i32.constant(BIAS))));
    return { start: biased(regionStart(entry)), limit: biased(regionLimit(entry, bytes)) };
  }

  /** Shared and local memory are the same for every quad, so they are looked up before the loop. */
  private prepareWindow({ space, bytes }: Access): void {
    if ((space !== 'shared' && space !== 'local') || this.windows.has(`${space}${bytes}`)) return;
    this.windows.set(`${space}${bytes}`, this.bounds(i32.constant(16 * REGION[space]), bytes));
  }

  /** Where the quad's lanes land. Lanes that differ in their region, or are wrong, go to the interpreter's check. */
  private resolve(op: Access): Code {
    const { writer } = this;
    const { space, bytes } = op;
    const [low, high] = [this.bits(op.inputs[0]!), this.bits(op.inputs[1]!)];
    const laneOffsets = v128.load(control.get(this.offset), AT.laneOffsets);
    let window = this.windows.get(`${space}${bytes}`);
    let good: Code;
    let start: Code;
    if (window) {
      good = i32x4.ltS(low, window.limit);
      start = space === 'local' ? i32x4.add(window.start, laneOffsets) : window.start;
    } else {
      const first = space === 'global' ? REGION.parameters : 0;
      const leader = writer.keep(
        this.isWhole
          ? v128.shuffle(high, high, [0, 0, 0, 0])
          : v128.swizzle(high, v128.load(this.row, AT.quadFirsts)),
      );
      const entry = regionEntry(writer, i32x4.extract(leader, 0), first);
      window = this.bounds(entry, bytes);
      good = v128.and(i32x4.eq(high, leader), i32x4.ltS(low, window.limit));
      start =
        space === 'global'
          ? window.start
          : i32x4.add(window.start, v128.and(laneOffsets, v128.loadSplat(entry, AT.regions + 8)));
    }
    const misaligned = v128.and(low, splat(bytes - 1));
    const bad = this.masked(bytes > 1 ? v128.or(v128.not(good), misaligned) : v128.not(good));
    const places = writer.local(TYPE.v128);
    const zero = i32.constant(0);
    writer.emit(
      control.set(places, this.masked(i32x4.add(low, start))),
      control.when(
        v128.anyTrue(bad),
        v128.store(zero, AT.addresses, low),
        v128.store(zero, AT.addresses + 16, high),
        control.call(
          IMPORT.resolve,
          i32.constant(this.context.numberOf(op)),
          control.get(this.offset),
        ),
        control.set(places, v128.load(zero, AT.addresses)),
      ),
    );
    return control.get(places);
  }

  /**
   * The commonest access of all: lanes at words in a row. One check then serves the rest of the warp for
   * as long as the row goes on, and one instruction moves a quad. `otherwise` is the general case.
   */
  private tryInARow(op: Access, move: (place: Code) => Code, otherwise: Code): Code {
    const { writer } = this;
    const [low, high] = [this.bits(op.inputs[0]!), this.bits(op.inputs[1]!)];
    const quadOffset = control.get(this.offset);
    // The row as lane 0 would have it: its place in the memory, or 0 for none, and its two words.
    const [place, rowLow, rowHigh] = [TYPE.i32, TYPE.v128, TYPE.v128].map((type) =>
      writer.local(type),
    ) as [number, number, number];
    const fromFirstLane = writer.keep(i32x4.sub(low, v128.load(quadOffset, AT.wordSteps)));
    const strays = v128.anyTrue(
      v128.or(v128.xor(fromFirstLane, control.get(rowLow)), v128.xor(high, control.get(rowHigh))),
    );
    const startRow = writer.capture(() => {
      const spread = (word: Code): Code => v128.shuffle(word, word, [0, 0, 0, 0]);
      const offset = writer.keep(i32.xor(i32x4.extract(low, 0), i32.constant(BIAS)), TYPE.i32);
      const entry = regionEntry(writer, i32x4.extract(high, 0), REGION.parameters);
      const size = regionLimit(entry, 1);
      const last = i32.add(offset, i32.sub(i32.constant(127), quadOffset));
      const fits = i32.and(i32.ltU(offset, size), i32.ltU(last, size));
      const isRegular = i32.eqz(i32.or(strays, i32.and(offset, i32.constant(3))));
      const start = i32.sub(i32.add(regionStart(entry), offset), quadOffset);
      writer.emit(
        control.set(rowLow, spread(fromFirstLane)),
        control.set(rowHigh, spread(high)),
        control.set(place, i32.select(start, i32.constant(0), i32.and(fits, isRegular))),
      );
    });
    return [
      control.when(i32.or(strays, i32.eqz(control.get(place))), startRow),
      control.either(control.get(place), move(i32.add(control.get(place), quadOffset)), otherwise),
    ];
  }

  /** Where a checked access lands for the quad's first lane. */
  private placeOfQuad({ first, steps }: Line): Code {
    if (!steps) return first;
    const lane = i32.shrU(control.get(this.offset), i32.constant(2));
    const across = i32.mul(steps[0], i32.and(lane, i32.constant(HALF - 1)));
    const down = i32.mul(steps[1], i32.shrU(lane, i32.constant(Math.log2(HALF))));
    return this.writer.keep(i32.add(first, i32.add(across, down)), TYPE.i32);
  }

  private access(op: Access): void {
    const { writer } = this;
    const line = this.places.get(op);
    // Read here, so that no branch below is the first to load them.
    if (!line) for (const word of op.inputs.slice(0, 2)) this.bits(word);
    const stored = op.inputs.slice(2).map((word) => this.bits(word));
    const loaded = op.outputs.map(() => writer.local(TYPE.v128));
    const marks = this.context.marks && (op.space === 'global' || op.space === 'generic');
    const moves = new QuadMoves(op.bytes, stored, loaded, marks);
    const apart = (findPlaces: () => Code[]): Code =>
      writer.capture(() =>
        writer.emit(moves.apart(findPlaces().map((place) => writer.keep(place, TYPE.i32)))),
      );

    if (line) {
      const place = this.placeOfQuad(line);
      const across = line.steps?.[0] ?? i32.constant(0);
      let code = apart(() =>
        LANES.map((lane) => i32.add(place, i32.mul(across, i32.constant(lane)))),
      );
      if (op.bytes === 4 && op.kind === 'load')
        code = control.either(across, code, moves.loadAlike(place));
      if (op.bytes === 4)
        code = control.either(i32.eq(across, i32.constant(4)), moves.inARow(place), code);
      writer.emit(code);
    } else {
      const general = apart(() => {
        const resolved = this.resolve(op);
        return LANES.map((lane) => i32x4.extract(resolved, lane));
      });
      writer.emit(
        this.isWhole && op.space === 'global' && op.bytes === 4
          ? this.tryInARow(op, (place) => moves.inARow(place), general)
          : general,
      );
    }
    op.outputs.forEach((word, index) =>
      this.values.set(word, { code: control.get(loaded[index]!) }),
    );
  }
}
