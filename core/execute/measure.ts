import { diagnostic } from '../diagnostics.ts';
import type { Measurement, RunEvent } from '../events.ts';

const WARM_UPS = 2;

/** Interpolates between the two nearest samples. */
export function quantile(samples: readonly number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * fraction;
  const [below, above] = [sorted[Math.floor(position)]!, sorted[Math.ceil(position)]!];
  return below + (above - below) * (position % 1);
}

/** Times `runOnce` after a warm-up. Stops early, and says so, rather than pass the deadline. */
export async function* measure(
  runOnce: () => Promise<number>,
  runs: number,
  deadline: number,
): AsyncGenerator<RunEvent> {
  const samplesMs: number[] = [];
  let longestMs = 0;
  for (let run = -WARM_UPS; run < runs; run++) {
    const startedAt = performance.now();
    if (startedAt + 2 * longestMs + 200 > deadline) {
      const message = `Only ${samplesMs.length} of ${runs} timed runs fitted in the time limit (--timeout).`;
      yield { type: 'diagnostic', diagnostic: diagnostic('warning', 'fewer-runs', message) };
      break;
    }
    const ms = await runOnce();
    longestMs = Math.max(longestMs, performance.now() - startedAt);
    if (run >= 0) samplesMs.push(ms);
  }
  if (samplesMs.length === 0) return;
  const measurement: Measurement = {
    warmUps: WARM_UPS,
    samplesMs,
    minMs: quantile(samplesMs, 0),
    lowerQuartileMs: quantile(samplesMs, 0.25),
    medianMs: quantile(samplesMs, 0.5),
    upperQuartileMs: quantile(samplesMs, 0.75),
    maxMs: quantile(samplesMs, 1),
  };
  yield { type: 'measured', measurement };
}
