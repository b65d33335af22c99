import { AT } from '../machine/memory.ts';
import type { Word } from '../program/ir.ts';
import type { IntegerPrimitive } from '../program/primitives.ts';
import { control, i32, i32x4, TYPE, v128, type Code, type FunctionWriter } from './encode.ts';

/**
 * A word of a whole warp, as three numbers in place of 32: lane n holds
 * `first + across × (n % 16) + down × (n / 16)`, modulo 2^32. Each half of a warp is then a row of a
 * 16 × 16 block. With no steps, all lanes are known to be alike.
 */
export interface Line {
  first: Code;
  steps?: [across: Code, down: Code];
}

/** Lines go by half a warp. */
export const HALF = 16;
/** With steps below these, the last lane is less than 2^31 past the first. */
const STEP_LIMITS = [1 << 26, 1 << 30];
const ZERO = i32.constant(0);

type Rule = (lines: LineWriter, inputs: Line[]) => Line;
type Operator = (a: Code, b: Code) => Code;

const sum =
  (operator: Operator): Rule =>
  (lines, [a, b]) =>
    lines.line(
      operator(a!.first, b!.first),
      b!.steps ? (axis) => operator(a!.steps?.[axis] ?? ZERO, b!.steps![axis]!) : a!.steps,
    );

function scaled(lines: LineWriter, operator: Operator, { first, steps }: Line, by: Code): Line {
  return lines.line(operator(first, by), steps && ((axis) => operator(steps[axis]!, by)));
}

const product: Rule = (lines, [a, b]) => {
  if (!a!.steps) return scaled(lines, i32.mul, b!, a!.first);
  if (!b!.steps) return scaled(lines, i32.mul, a!, b!.first);
  lines.giveUpIf(i32.select(i32.or(...a!.steps), ZERO, i32.or(...b!.steps)));
  return lines.line(i32.mul(a!.first, b!.first), (axis) =>
    i32.add(i32.mul(a!.steps![axis]!, b!.first), i32.mul(b!.steps![axis]!, a!.first)),
  );
};

/** What never falls as its input rises, and is alike at both ends of a line, is alike all along it. */
const rightShift =
  (shift: Operator, less: Operator): Rule =>
  (lines, [a, b]) => {
    const count = lines.flat(b!);
    const result = lines.line(shift(a!.first, count));
    if (a!.steps) lines.giveUpIf(i32.xor(result.first, shift(lines.highest(a!, less), count)));
    return result;
  };

const comparison =
  (less: Operator): Rule =>
  (lines, [a, b]) => {
    const always = lines.line(less(lines.highest(a!, less), b!.first)).first;
    lines.giveUpIf(i32.xor(always, less(a!.first, lines.highest(b!, less))));
    return lines.line(i32.sub(ZERO, always));
  };

const ofFlatLines =
  (operator: (...inputs: Code[]) => Code): Rule =>
  (lines, inputs) =>
    lines.line(operator(...inputs.map((input) => lines.flat(input))));

const RULES = {
  move: (_, [a]) => a!,
  add: sum(i32.add),
  sub: sum(i32.sub),
  mul: product,
  shl: (lines, [a, b]) => scaled(lines, i32.shl, a!, lines.flat(b!)),
  shrU: rightShift(i32.shrU, i32.ltU),
  shrS: rightShift(i32.shrS, i32.ltS),
  ltU: comparison(i32.ltU),
  ltS: comparison(i32.ltS),
  and: ofFlatLines(i32.and),
  or: ofFlatLines(i32.or),
  xor: ofFlatLines(i32.xor),
} satisfies Partial<Record<IntegerPrimitive, Rule>>;

/** The primitives that can be worked out on lines, by name. */
export const LINE_RULES: ReadonlyMap<string, Rule> = new Map(Object.entries(RULES));

/** Emits arithmetic on lines. It leaves the enclosing `control.block` wherever a word is no line. */
export class LineWriter {
  constructor(
    private readonly writer: FunctionWriter,
    private readonly registers: Code,
  ) {}

  giveUpIf(condition: Code): void {
    this.writer.emit(control.leaveIf(condition));
  }

  line(first: Code, steps?: Line['steps'] | ((axis: number) => Code)): Line {
    const keep = (value: Code): Code => this.writer.keep(value, TYPE.i32);
    if (!steps) return { first: keep(first) };
    return {
      first: keep(first),
      steps: typeof steps === 'function' ? [keep(steps(0)), keep(steps(1))] : steps,
    };
  }

  read(word: Word): Line {
    if (word < 0) return this.line(i32.load(ZERO, AT.uniforms + 128 * ~word));
    const { writer, registers } = this;
    const lane = (number: number): Code => i32.load(registers, 128 * word + 4 * number);
    const { first } = this.line(lane(0));
    const line = this.line(first, (axis) => i32.sub(lane(axis === 0 ? 1 : HALF), first));
    const [across, down] = line.steps!.map((step) => writer.keep(i32x4.splat(step)));
    const toNextQuad = writer.keep(i32x4.shl(across!, i32.constant(2)));
    let expected = i32x4.add(i32x4.splat(first), i32x4.mul(across!, i32x4.constant(0, 1, 2, 3)));
    const differences = [0, 16, 32, 48].map((offset) => {
      const upper = writer.keep(expected);
      expected = i32x4.add(upper, toNextQuad);
      return v128.or(
        v128.xor(v128.load(registers, 128 * word + offset), upper),
        v128.xor(v128.load(registers, 128 * word + 4 * HALF + offset), i32x4.add(upper, down!)),
      );
    });
    this.giveUpIf(v128.anyTrue(differences.reduce((all, one) => v128.or(all, one))));
    return line;
  }

  /** The value that all lanes must share. */
  flat({ first, steps }: Line): Code {
    if (steps) this.giveUpIf(i32.or(...steps));
    return first;
  }

  /** The last lane. The line must rise to it from the first, without wrapping round in the order of `less`. */
  highest({ first, steps }: Line, less: Operator): Code {
    if (!steps) return first;
    steps.forEach((step, axis) => this.giveUpIf(i32.and(step, i32.constant(-STEP_LIMITS[axis]!))));
    const rise = i32.add(i32.mul(steps[0], i32.constant(HALF - 1)), steps[1]);
    const last = this.line(i32.add(first, rise)).first;
    this.giveUpIf(less(last, first));
    return last;
  }
}
