import type { Series } from './numbers.ts';
import { inStints, type Work } from './work.ts';

/** A stretch of a series cut into buckets, so that a plot of it loses no spike. */
export interface Envelope {
  /** Where each bucket starts in the series, and then where the last one ends. */
  starts: number[];
  /** For each bucket, the position of its lowest finite value, or -1. So too the rest. */
  lowest: Int32Array;
  highest: Int32Array;
  firstOdd: Int32Array;
  firstWrong: Int32Array;
}

export function* envelopeOf(
  { values, offset, stride, count }: Series,
  [from, to]: readonly [number, number],
  mostBuckets: number,
  wrong?: Uint8Array,
): Work<Envelope> {
  const buckets = Math.max(1, Math.min(to - from, mostBuckets));
  const starts = Array.from(
    { length: buckets + 1 },
    (_, bucket) => from + Math.floor((bucket * (to - from)) / buckets),
  );
  const none = (): Int32Array => new Int32Array(buckets).fill(-1);
  const [lowest, highest, firstOdd, firstWrong] = [none(), none(), none(), none()];
  const [low, high] = [new Float64Array(buckets), new Float64Array(buckets)];
  low.fill(Infinity);
  high.fill(-Infinity);
  let bucket = 0;
  yield* inStints(Math.min(to, count) - from, (first, end) => {
    for (let at = from + first; at < from + end; at++) {
      if (at === starts[bucket + 1]) bucket++;
      const index = offset + at * stride;
      const value = values[index]!;
      if (wrong?.[index] && firstWrong[bucket]! < 0) firstWrong[bucket] = at;
      if (!Number.isFinite(value)) {
        if (firstOdd[bucket]! < 0) firstOdd[bucket] = at;
        continue;
      }
      if (value < low[bucket]!) [low[bucket], lowest[bucket]] = [value, at];
      if (value > high[bucket]!) [high[bucket], highest[bucket]] = [value, at];
    }
  });
  return { starts, lowest, highest, firstOdd, firstWrong };
}
