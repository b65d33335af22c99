import type { View } from '../launch/display.ts';
import type { ScalarType } from '../scalar.ts';
import { colourScale, likeliestScale, LINE_COLOURS, oddColour } from './colours.ts';
import { envelopeOf } from './envelope.ts';
import { binsFor, histogramOf } from './histogram.ts';
import {
  likeliestPicture,
  lineOf,
  linesOf,
  MOST_LINES,
  planeOf,
  pointsOf,
  stackOf,
} from './layout.ts';
import {
  NO_EXTENT,
  shareOf,
  survey,
  union,
  valueIn,
  wholeSeries,
  type Numbers,
} from './numbers.ts';
import { blankPixels, enlarge, fillBox, type Pixels } from './pixels.ts';
import { exposureOf, rasterize, wholeRegion } from './raster.ts';
import { boundsAround, scatter } from './scatter.ts';
import { finish } from './work.ts';

export interface Drawable {
  type: ScalarType;
  shape: readonly number[];
  /** A typed array, or the `values` of a JSON result. */
  values: ArrayLike<number | bigint | string>;
  /** Left out, or `table`, it is the picture that suits the shape and type. */
  view?: View | undefined;
}

/**
 * A buffer as a picture with no axes or labels, such as a thumbnail. Heat maps and images are
 * stretched to the size given and show their first slice. Plots have a transparent background.
 */
export function drawPicture(buffer: Drawable, width: number, height: number): Pixels {
  const { type, shape } = buffer;
  const values = Float64Array.from(buffer.values, Number);
  const view =
    !buffer.view || buffer.view === 'table' ? likeliestPicture(type, shape) : buffer.view;
  if (view === 'line') return drawLines(values, shape, blankPixels(width, height));
  if (view === 'histogram') return drawBars(values, blankPixels(width, height));
  if (view === 'points') {
    const [x, y] = pointsOf(values, shape);
    const bounds = boundsAround(finish(survey(x)), finish(survey(y)), width / height);
    return { width, height, data: finish(scatter({ x, y }, bounds, width, height)).data };
  }
  const plane = planeOf(stackOf(shape, view), 0);
  const extent = finish(survey(wholeSeries(values)));
  const paint =
    view === 'image'
      ? exposureOf(type, plane.channels, extent)
      : colourScale(likeliestScale(extent), extent);
  const shrunk = finish(rasterize({ values, plane, paint }, wholeRegion(plane), width, height));
  return enlarge(shrunk, width, height);
}

function drawLines(values: Numbers, shape: readonly number[], pixels: Pixels): Pixels {
  const { width, height } = pixels;
  const { count } = linesOf(shape);
  const lines = Array.from({ length: count > MOST_LINES ? 1 : count }, (_, line) =>
    lineOf(values, shape, line),
  );
  const { min, max } = lines.map((line) => finish(survey(line))).reduce(union, NO_EXTENT);
  const pen = Math.floor(height / 100);
  lines.forEach((line, order) => {
    const valueAt = (at: number): number => valueIn(line, at);
    const rowOf = (at: number): number =>
      (height - 1) * (0.95 - 0.9 * shareOf(valueAt(at), min, max));
    const { lowest, highest, firstOdd } = finish(envelopeOf(line, [0, line.count], width));
    const columnOf = (bucket: number): number =>
      Math.round(shareOf(bucket, 0, lowest.length - 1) * (width - 1));
    const stroke = (x: number, one: number, other: number): void => {
      const [top, bottom] = [Math.round(Math.min(one, other)), Math.round(Math.max(one, other))];
      fillBox(pixels, [x, top, x + pen, bottom + pen], LINE_COLOURS[order]!);
    };
    let last: { x: number; y: number } | undefined;
    lowest.forEach((low, bucket) => {
      const [x, high, odd] = [columnOf(bucket), highest[bucket]!, firstOdd[bucket]!];
      if (odd >= 0) fillBox(pixels, [x, 0, x + pen, height], oddColour(valueAt(odd)));
      if (low < 0) return void (last = undefined);
      const [enters, leaves] = [rowOf(Math.min(low, high)), rowOf(Math.max(low, high))];
      for (let at = last?.x ?? x; last && at < x; at++) {
        const slope = (enters - last.y) / (x - last.x);
        stroke(at, last.y + slope * (at - last.x), last.y + slope * (at + 1 - last.x));
      }
      stroke(x, enters, leaves);
      last = { x, y: leaves };
    });
  });
  return pixels;
}

function drawBars(values: Numbers, pixels: Pixels): Pixels {
  const { width, height } = pixels;
  const series = wholeSeries(values);
  const bins = binsFor(finish(survey(series)), Math.min(64, Math.ceil(width / 4)));
  const { counts } = finish(histogramOf(series, bins));
  const tallest = Math.max(...counts);
  counts.forEach((count, bin) => {
    if (count === 0) return;
    const left = Math.floor((bin * width) / counts.length);
    const right = Math.max(left, Math.floor(((bin + 1) * width) / counts.length) - 2);
    const top = height - Math.ceil((0.95 * height * count) / tallest);
    fillBox(pixels, [left, top, right, height], LINE_COLOURS[0]!);
  });
  return pixels;
}
