import { EXP2_RANGE, EXP2_TERMS } from '../numeric/exp2.ts';
import { f32x4, f64x2, i32, i32x4, i64x2, v128, type Code, type FunctionWriter } from './encode.ts';

/** Operations on four floats that are worked out in doubles, two lanes at a time. */

export const halfOf = (vector: Code, half: number): Code =>
  half === 0 ? vector : v128.shuffle(vector, vector, [2, 3, 2, 3]);

export const demoted = (compute: (half: number) => Code): Code =>
  v128.shuffle(f32x4.demote(compute(0)), f32x4.demote(compute(1)), [0, 1, 4, 5]);

/** The product is exact in doubles, and the sum is rounded to odd, as in numeric/formats.ts. */
function fmaToOdd(writer: FunctionWriter, inputs: Code[], half: number): Code {
  const [a, b, c] = inputs.map((input) => writer.keep(f64x2.promote(halfOf(input, half)))) as [
    Code,
    Code,
    Code,
  ];
  const product = writer.keep(f64x2.mul(a, b));
  const sum = writer.keep(f64x2.add(product, c));
  const fromC = writer.keep(f64x2.sub(sum, product));
  const error = writer.keep(
    f64x2.add(f64x2.sub(product, f64x2.sub(sum, fromC)), f64x2.sub(c, fromC)),
  );
  const inexact = writer.keep(f64x2.lt(v128.zero, f64x2.abs(error)));
  const overshot = v128.and(inexact, i64x2.shrS(v128.xor(error, sum), i32.constant(63)));
  return v128.or(i64x2.add(sum, overshot), i64x2.shrU(inexact, i32.constant(63)));
}

export function unfusedFma(writer: FunctionWriter, inputs: Code[]): Code {
  return demoted((half) => fmaToOdd(writer, inputs, half));
}

/** Rounding down is rounding up with the signs turned over, which also gives an exact zero its sign. */
export function directedFma(mode: 'rm' | 'rp'): typeof unfusedFma {
  const turned = (x: Code): Code =>
    mode === 'rp' ? x : v128.xor(x, i32x4.splat(i32.constant(1 << 31)));
  return (writer, [a = [], b = [], c = []]) => {
    const sums = [0, 1].map((half) =>
      writer.keep(fmaToOdd(writer, [turned(a), b, turned(c)], half)),
    );
    const nearest = writer.keep(demoted((half) => sums[half]!));
    const fellShort = (half: number): Code =>
      f64x2.lt(f64x2.promote(halfOf(nearest, half)), sums[half]!);
    // The next float up has bits one more if it is positive, and one less if it is negative.
    const step = v128.or(i32x4.shrS(nearest, i32.constant(31)), i32x4.splat(i32.constant(1)));
    return turned(
      i32x4.add(nearest, v128.and(step, v128.shuffle(fellShort(0), fellShort(1), [0, 2, 4, 6]))),
    );
  };
}

/** The steps of numeric/exp2.ts. */
export function exp2(writer: FunctionWriter, [x = []]: Code[]): Code {
  const { add, mul, constant } = f64x2;
  return demoted((half) => {
    const wide = f64x2.promote(halfOf(x, half));
    const held = writer.keep(
      f64x2.min(f64x2.max(wide, constant(-EXP2_RANGE)), constant(EXP2_RANGE)),
    );
    const whole = writer.keep(f64x2.rm(add(held, constant(0.5))));
    const rest = writer.keep(f64x2.sub(held, whole));
    // Adding 2^52 leaves the biased exponent in the lowest bits.
    const scale = i64x2.shl(add(whole, constant(2 ** 52 + 1023)), i32.constant(52));
    return mul(
      EXP2_TERMS.map(constant).reduce((sum, term) => add(mul(sum, rest), term)),
      scale,
    );
  });
}
