import { powerOfTwo } from './formats.ts';

/**
 * 2^x for `ex2.approx`, which every `expf` comes down to. It is spelled out, where `Math.pow` would do, so
 * that the WebAssembly tier can take the same steps and give the same bits, in every engine.
 */

/** Beyond this, a float is 0 or infinite. */
export const EXP2_RANGE = 160;

/** Taylor's, from the highest power. Within a half of zero they leave an error below 2^-42. */
export const EXP2_TERMS = [1];
for (let power = 1; power <= 10; power++) EXP2_TERMS.unshift((EXP2_TERMS[0]! * Math.LN2) / power);

export function exp2(x: number): number {
  if (Number.isNaN(x)) return x;
  const held = Math.min(Math.max(x, -EXP2_RANGE), EXP2_RANGE);
  const whole = Math.floor(held + 0.5);
  return EXP2_TERMS.reduce((sum, term) => sum * (held - whole) + term) * powerOfTwo(whole);
}
