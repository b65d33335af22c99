import { cssColour, LINE_COLOURS, oddColour, WRONG_COLOUR } from '../../core/pictures/colours.ts';
import { envelopeOf, type Envelope } from '../../core/pictures/envelope.ts';
import { valueIn, type Series } from '../../core/pictures/numbers.ts';
import type { Study } from '../../core/pictures/study.ts';
import { padded, ticksOf } from '../../core/pictures/ticks.ts';
import { elementsIn, type Pair, type Span } from '../../core/pictures/viewport.ts';
import type { Work } from '../../core/pictures/work.ts';
import { plotArea, type Pen, type Scene, type Trace } from './chart.ts';

const EXPECTED_COLOUR = [128, 138, 150] as const;

interface Line {
  series: Series;
  envelope: Envelope;
}

export interface LineScene extends Scene {
  lines: Line[];
}

/** A bucket's two extremes in the order they occur, or just its element where it has only one. */
function valuesOf(
  { series, envelope: { lowest, highest } }: Line,
  isExact: boolean,
): Trace['values'] {
  return [...lowest].flatMap((low, bucket) => {
    const pair = [Math.min(low, highest[bucket]!), Math.max(low, highest[bucket]!)];
    return (isExact ? [low] : pair).map((at) => (at < 0 ? null : valueIn(series, at)));
  });
}

/** `span` is the share of the `length` positions that is in view. */
export function* lineScene(
  study: Study,
  shown: Series[],
  length: number,
  span: Span,
  [width, height]: Pair,
): Work<LineScene> {
  // One more on each side, so that the line runs off the edge.
  const inView = elementsIn([span[0] - 1 / length, span[1] + 1 / length], length);
  const lines: Line[] = [];
  const expected: Line[] = [];
  for (const series of shown) {
    lines.push({ series, envelope: yield* envelopeOf(series, inView, width, study.wrong?.mask) });
    if (!study.expectedValues) continue;
    const wanted = { ...series, values: study.expectedValues };
    expected.push({ series: wanted, envelope: yield* envelopeOf(wanted, inView, width) });
  }
  const isExact = inView[1] - inView[0] <= width;
  const { starts } = lines[0]!.envelope;
  const positions = starts
    .slice(0, -1)
    .flatMap((start, bucket) => (isExact ? [start] : [start, (start + starts[bucket + 1]!) / 2]));
  const traces = [
    ...expected.map((line): Trace => ({
      colour: EXPECTED_COLOUR,
      style: 'dashed',
      values: valuesOf(line, isExact),
    })),
    ...lines.map((line, order): Trace => ({
      colour: LINE_COLOURS[order]!,
      style: 'line',
      values: valuesOf(line, isExact),
    })),
  ];

  // An animation keeps one range throughout. A still picture fits what is in view.
  let { min, max } = study.frames ? study.extent : { min: Infinity, max: -Infinity };
  for (const value of traces.flatMap(({ values }) => values))
    if (value !== null) [min, max] = [Math.min(min, value), Math.max(max, value)];
  const ySpan = padded({ min, max }, 0.05);
  const yTicks = ticksOf(ySpan, Math.max(2, height / 50));
  const area = plotArea(width, height, Math.max(3, ...yTicks.map(({ label }) => label.length)));
  const xSpan: Span = [span[0] * length - 0.5, span[1] * length - 0.5];
  const xTicks = ticksOf(xSpan, Math.max(1, area.width / 75), 1);
  return {
    ...{ width, height, area, positions, traces, lines },
    x: { span: xSpan, ticks: xTicks },
    y: { span: ySpan, ticks: yTicks },
    mark: (pen) => lines.forEach((line) => markLine(pen, line)),
  };
}

/** NaN and infinities have no height, so they are bands. Wrong elements are dots, and a strip below. */
function markLine(pen: Pen, { series, envelope: { starts, firstOdd, firstWrong } }: Line): void {
  const { context, box, ratio } = pen;
  firstOdd.forEach((odd, bucket) => {
    const [left, right] = [pen.x(starts[bucket]! - 0.5), pen.x(starts[bucket + 1]! - 0.5)];
    const [middle, width] = [(left + right) / 2, Math.max(2 * ratio, right - left)];
    if (odd >= 0) {
      context.fillStyle = cssColour(oddColour(valueIn(series, odd)));
      context.globalAlpha = 0.5;
      context.fillRect(middle - width / 2, box.top, width, box.height);
      context.globalAlpha = 1;
    }
    const wrong = firstWrong[bucket]!;
    if (wrong < 0) return;
    context.fillStyle = cssColour(WRONG_COLOUR);
    context.fillRect(middle - width / 2, box.top + box.height - 5 * ratio, width, 5 * ratio);
    context.beginPath();
    context.arc(pen.x(wrong), pen.y(valueIn(series, wrong)), 3 * ratio, 0, 2 * Math.PI);
    context.fill();
  });
}

/** Of the elements in a pixel's bucket, a wrong or odd one, and otherwise the extreme nearest the pointer. */
export function elementAt(
  { lines, x, y }: LineScene,
  [across, down]: Pair,
): { line: number; at: number } | undefined {
  const position = Math.round(x.span[0] + across * (x.span[1] - x.span[0]));
  const height = y.span[0] * down + y.span[1] * (1 - down);
  const found = lines.flatMap(({ series, envelope }, line) => {
    const bucket = envelope.starts.findLastIndex((start) => start <= position);
    const { firstWrong, firstOdd, lowest, highest } = envelope;
    const special = [firstWrong[bucket], firstOdd[bucket]].find((at = -1) => at >= 0);
    return (special === undefined ? [lowest[bucket] ?? -1, highest[bucket] ?? -1] : [special])
      .filter((at) => at >= 0)
      .map((at) => ({ line, at, distance: Math.abs(valueIn(series, at) - height) || 0 }));
  });
  return found.sort((one, other) => one.distance - other.distance)[0];
}
