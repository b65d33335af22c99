import { roundStep } from './histogram.ts';
import type { Span } from './viewport.ts';

export interface Tick {
  value: number;
  label: string;
}

/** Short, for an axis or a colour bar. An exact value is `formatScalar`'s job. */
export function formatRoughly(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (size >= 1000 && size < 1e8 && digits <= 8) digits = Math.max(digits, Math.log10(size) + 1);
  const rounded = Number(value.toPrecision(Math.max(1, Math.min(17, Math.floor(digits)))));
  if (!Number.isFinite(rounded)) return String(value);
  const isPlain = rounded === 0 || (size >= 1e-4 && (size < 1e8 || digits > 8));
  return (isPlain ? String(rounded) : rounded.toExponential()).replace('e+', 'e');
}

/** With as many digits as it takes to tell the two apart. */
export function endLabels({ min, max }: { min: number; max: number }): [string, string] {
  const alike = min < max ? Math.log10(Math.max(-min, max) / (max - min)) : 0;
  const digits = Math.max(4, Math.ceil(alike) + 2);
  return [formatRoughly(min, digits), formatRoughly(max, digits)];
}

/** At most `most` + 1 round values, each with enough digits to tell it from the next. */
export function ticksOf([from, to]: Span, most: number, finest = 0): Tick[] {
  const size = Math.max(-from, to);
  const step = roundStep(Math.max(to / most - from / most, finest, size * 2 ** -48, 1e-300));
  const first = Math.ceil(from / step);
  const digits = Math.floor(Math.log10(Math.max(size, step))) - Math.floor(Math.log10(step)) + 1;
  return Array.from({ length: Math.max(0, Math.floor(to / step) - first + 1) }, (_, at) => {
    const value = (first + at) * step + 0;
    return { value, label: formatRoughly(value, digits) };
  });
}

/** A range to plot: never empty, and with a margin of `share` at each end. */
export function padded({ min, max }: { min: number; max: number }, share: number): Span {
  if (!(min <= max)) return [-1, 1];
  const margin = max * share - min * share || Math.abs(max) / 2 || 1;
  return [Math.max(-Number.MAX_VALUE, min - margin), Math.min(Number.MAX_VALUE, max + margin)];
}
