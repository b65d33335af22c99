import type { Extent, Series } from './numbers.ts';
import { inStints, type Work } from './work.ts';

/** Bin `k` holds the values from `(first + k) * step` up to, but not including, the next bin's. */
export interface Bins {
  first: number;
  step: number;
  count: number;
}

export interface Histogram extends Bins {
  counts: number[];
  wrong: number[];
}

/** The least of 1, 2 and 5 times a power of ten that is at least `least`. */
export function roundStep(least: number): number {
  const power = Math.floor(Math.log10(least));
  const steps = [1, 2, 5, 10].map((lead) => Number(`${lead}e${power}`));
  return Math.min(steps.find((step) => step >= least) ?? Number.MIN_VALUE, Number.MAX_VALUE);
}

/** Round edges. Integers get bins that each span the same number of them, so that none is combed. */
export function binsFor(
  { min, max, isWhole }: Pick<Extent, 'min' | 'max' | 'isWhole'>,
  most: number,
): Bins {
  const least = max / most - min / most;
  if (min > max) return { first: 0, step: 1, count: 1 };
  // One value gets one bin, which is wide enough to have two edges.
  if (min === max && !isWhole) return { first: Math.sign(min), step: Math.abs(min), count: 1 };
  // Steps finer than the doubles around the values would make bins that nothing can fall in.
  const finest = isWhole ? 1 : Number.MIN_VALUE * 2 ** 52;
  const step = roundStep(Math.max(least, finest, Math.max(-min, max) * 2 ** -48));
  const first = Math.floor(min / step);
  return { first, step, count: Math.floor(max / step) - first + 1 };
}

export function* histogramOf(
  { values, offset, stride, count }: Series,
  bins: Bins,
  isWrong?: Uint8Array,
): Work<Histogram> {
  const [counts, wrong] = [new Float64Array(bins.count), new Float64Array(bins.count)];
  const { first, step } = bins;
  yield* inStints(count, (from, to) => {
    for (let at = from, index = offset + from * stride; at < to; at++, index += stride) {
      const value = values[index]!;
      if (!Number.isFinite(value)) continue;
      const bin = Math.floor(value / step) - first;
      if (bin < 0 || bin >= counts.length) continue;
      counts[bin]!++;
      if (isWrong?.[index]) wrong[bin]!++;
    }
  });
  return { ...bins, counts: [...counts], wrong: [...wrong] };
}
