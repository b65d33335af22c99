import type { IntegerPrimitive } from '../program/primitives.ts';
import { f32x4, f64x2, i32, i32x4, i64x2, v128, type Code, type FunctionWriter } from './encode.ts';
import { demoted, directedFma, exp2, halfOf, unfusedFma } from './through-doubles.ts';
import type { Fused } from './fusion.ts';

/** Primitives as SIMD over four lanes. Any that is not here is left to the interpreter. */

export interface Emission {
  writer: FunctionWriter;
  inputs: Code[];
  /** The value of each input that is a constant. */
  constants: (number | undefined)[];
}

export interface VectorPrimitive {
  /** Its inputs are floats, so any NaN is as good as another. */
  readsFloats?: boolean;
  /** Its result may be a NaN with other bits than a card's. */
  makes?: 'f32' | 'f64';
  emit(emission: Emission): Code[];
}

export const splat = (value: number): Code => i32x4.splat(i32.constant(value));

type Operator = (...operands: Code[]) => Code;

const direct = (operator: Operator): VectorPrimitive => ({
  emit: ({ inputs }) => [operator(...inputs)],
});

function laneByLane(operator: Operator, { inputs }: Emission): Code {
  const at = (lane: number): Code => operator(...inputs.map((input) => i32x4.extract(input, lane)));
  return [1, 2, 3].reduce(
    (result, lane) => i32x4.replace(result, lane, at(lane)),
    i32x4.splat(at(0)),
  );
}

const scalar = (operator: Operator): VectorPrimitive => ({
  emit: (emission) => [laneByLane(operator, emission)],
});

function shift(kind: 'shl' | 'shrS' | 'shrU'): VectorPrimitive {
  return {
    emit(emission) {
      const count = emission.constants[1];
      return [
        count === undefined
          ? laneByLane(i32[kind], emission)
          : i32x4[kind](emission.inputs[0]!, i32.constant(count)),
      ];
    },
  };
}

const highHalves = (low: Operator, high: Operator): VectorPrimitive =>
  direct((a, b) => v128.shuffle(low(a, b), high(a, b), [1, 3, 5, 7]));

const INTEGERS: Record<IntegerPrimitive, VectorPrimitive> = {
  move: direct((a) => a),
  add: direct(i32x4.add),
  sub: direct(i32x4.sub),
  mul: direct(i32x4.mul),
  mulHighU: highHalves(i64x2.mulLowU, i64x2.mulHighU),
  mulHighS: highHalves(i64x2.mulLowS, i64x2.mulHighS),
  // A lane that is not active may hold a zero divisor.
  divU: scalar((a, b) => i32.divU(a, i32.or(b, i32.eqz(b)))),
  and: direct(v128.and),
  or: direct(v128.or),
  xor: direct(v128.xor),
  shl: shift('shl'),
  shrU: shift('shrU'),
  shrS: shift('shrS'),
  minS: direct(i32x4.minS),
  maxS: direct(i32x4.maxS),
  minU: direct(i32x4.minU),
  eq: direct(i32x4.eq),
  ltS: direct(i32x4.ltS),
  ltU: direct(i32x4.ltU),
  select: direct((mask, yes, no) => v128.bitselect(yes, no, mask)),
  popc: scalar(i32.popcnt),
  clz: scalar(i32.clz),
};

/** Four doubles are a vector of low words and one of high words; arithmetic wants them two at a time. */
export function asDoubles(low: Code, high: Code, half: number): Code {
  return v128.shuffle(low, high, half === 0 ? [0, 4, 1, 5] : [2, 6, 3, 7]);
}

function inHalves({ writer }: Emission, compute: (half: number) => Code): [low: Code, high: Code] {
  const [first, second] = [writer.keep(compute(0)), writer.keep(compute(1))];
  return [v128.shuffle(first, second, [0, 2, 4, 6]), v128.shuffle(first, second, [1, 3, 5, 7])];
}

function doubleInputs({ inputs }: Emission, half: number): Code[] {
  return Array.from({ length: inputs.length / 2 }, (_, at) =>
    asDoubles(inputs[2 * at]!, inputs[2 * at + 1]!, half),
  );
}

const single = (operator: Operator): VectorPrimitive => ({
  ...direct(operator),
  readsFloats: true,
  makes: 'f32',
});

const double = (operator: Operator): VectorPrimitive => ({
  readsFloats: true,
  makes: 'f64',
  emit: (emission) => inHalves(emission, (half) => operator(...doubleInputs(emission, half))),
});

const widening =
  (operator: Operator): VectorPrimitive['emit'] =>
  (emission) =>
    inHalves(emission, (half) => operator(halfOf(emission.inputs[0]!, half)));

export function vectorPrimitives(fused: Fused | undefined): Map<string, VectorPrimitive> {
  const table = new Map<string, VectorPrimitive>(Object.entries(INTEGERS));
  for (const name of ['add', 'sub', 'mul', 'div', 'sqrt', 'min', 'max'] as const) {
    table.set(`${name}.rn.f32`, single(f32x4[name])).set(`${name}.rn.f64`, double(f64x2[name]));
  }
  for (const name of ['eq', 'lt', 'le'] as const) {
    table.set(`${name}.f32`, { ...direct(f32x4[name]), readsFloats: true });
    table.set(`${name}.f64`, {
      readsFloats: true,
      emit: (emission) => double(f64x2[name]).emit(emission).slice(0, 1),
    });
  }
  for (const mode of ['rn', 'rz', 'rm', 'rp'] as const) {
    table
      .set(`cvt.${mode}i.f32.f32`, single(f32x4[mode]))
      .set(`cvt.${mode}i.f64.f64`, double(f64x2[mode]));
    table.set(`cvt.${mode}i.s32.f32`, {
      ...direct((a) => i32x4.fromF32S(f32x4[mode](a))),
      readsFloats: true,
    });
    table.set(`cvt.${mode}i.u32.f32`, {
      ...direct((a) => i32x4.fromF32U(f32x4[mode](a))),
      readsFloats: true,
    });
  }
  table.set('cvt.rn.f32.s32', direct(f32x4.fromS)).set('cvt.rn.f32.u32', direct(f32x4.fromU));
  table
    .set('cvt.rn.f64.s32', { emit: widening(f64x2.fromS) })
    .set('cvt.rn.f64.u32', { emit: widening(f64x2.fromU) });
  table.set('cvt.rn.f64.f32', { readsFloats: true, makes: 'f64', emit: widening(f64x2.promote) });
  table.set('cvt.rn.f32.f64', {
    readsFloats: true,
    makes: 'f32',
    emit: (emission) => [demoted((half) => doubleInputs(emission, half)[0]!)],
  });
  const throughDoubles = (
    emit: (writer: FunctionWriter, inputs: Code[]) => Code,
  ): VectorPrimitive => ({
    readsFloats: true,
    makes: 'f32',
    emit: ({ writer, inputs }) => [emit(writer, inputs)],
  });
  table
    .set(
      'cvt.rn.f32.f32',
      single((a) => a),
    )
    .set('ex2.rn.f32', throughDoubles(exp2))
    .set('fma.rm.f32', throughDoubles(directedFma('rm')))
    .set('fma.rp.f32', throughDoubles(directedFma('rp')));
  if (!fused) return table.set('fma.rn.f32', throughDoubles(unfusedFma));
  table.set(
    'fma.rn.f32',
    single((a, b, c) => fused(f32x4, a, b, c)),
  );
  return table.set(
    'fma.rn.f64',
    double((a, b, c) => fused(f64x2, a, b, c)),
  );
}

/** Gives a result's NaNs the bits that a card gives them. */
export function withCardNaN(format: 'f32' | 'f64', words: Code[], index: number): Code {
  const [low, high] = words as [Code, Code];
  if (format === 'f32') return v128.bitselect(low, splat(0x7fffffff), f32x4.eq(low, low));
  const isNumber = (half: number): Code =>
    f64x2.eq(asDoubles(low, high, half), asDoubles(low, high, half));
  return v128.bitselect(
    words[index]!,
    splat(index === 0 ? 0 : 0xfff80000),
    v128.shuffle(isNumber(0), isNumber(1), [0, 2, 4, 6]),
  );
}
