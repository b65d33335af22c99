import { LINE_COLOURS, WRONG_COLOUR } from './colours.ts';
import { shareOf, type Extent, type Series } from './numbers.ts';
import { blankPixels, setPixel, type Pixels } from './pixels.ts';
import { inStints, type Work } from './work.ts';

export interface Cloud {
  x: Series;
  y: Series;
  /** The masks of the buffers that `x` and `y` are in. */
  wrong?: [x: Uint8Array | undefined, y: Uint8Array | undefined];
}

/** The part of the plane that is in view. y points up. */
export interface Bounds {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

export interface Scatter extends Pixels {
  /** For each pixel, one of the points drawn on it, or -1. */
  points: Int32Array;
  /** Points that are not in the picture, those with no finite place included. */
  outside: number;
}

type Range = Pick<Extent, 'min' | 'max'>;

/** Both axes get the same scale, so that an orbit is round, unless they plainly have other units. */
export function boundsAround(x: Range, y: Range, aspect: number): Bounds {
  const measure = ({ min, max }: Range): [number, number] =>
    min <= max ? [min / 2 + max / 2, max / 2 - min / 2] : [0, 0];
  const [[centreX, reachX], [centreY, reachY]] = [measure(x), measure(y)];
  const isUnlike = reachX > 0 && reachY > 0 && Math.abs(Math.log10(reachX / reachY)) > 1;
  const reach =
    Math.max(reachX / aspect, reachY) || Math.max(1, Math.abs(centreX) + Math.abs(centreY));
  const [across, up] = isUnlike
    ? [1.05 * reachX, 1.05 * reachY]
    : [1.05 * reach * aspect, 1.05 * reach];
  return {
    left: centreX - across,
    right: centreX + across,
    bottom: centreY - up,
    top: centreY + up,
  };
}

const SAMPLED = 500;

/** Where nearly all of a series lies, from a sample: one body that is flung far should not shrink the rest. */
export function bulkOf({ values, offset, stride, count }: Series): Range {
  const length = Math.min(count, SAMPLED);
  const pick = (at: number): number => values[offset + Math.floor((at * count) / length) * stride]!;
  const sample = Float64Array.from({ length }, (_, at) => pick(at))
    .filter(Number.isFinite)
    .sort();
  const spared = Math.floor(sample.length / 25);
  return { min: sample[spared] ?? Infinity, max: sample.at(-1 - spared) ?? -Infinity };
}

/** Offsets of a disc's pixels. Dots shrink as they get more, so that a crowd keeps its shape. */
function discFor(count: number, size: number): [number, number][] {
  const radius = Math.min(size / 110, size / Math.sqrt(count) / 7, 7);
  const reach = Math.floor(radius);
  const offsets: [number, number][] = [];
  for (let down = -reach; down <= reach; down++) {
    for (let right = -reach; right <= reach; right++)
      if (Math.hypot(down, right) <= radius) offsets.push([right, down]);
  }
  return offsets;
}

/** Every point is drawn, and a pixel is more solid the more of them it has. */
export function* scatter(
  { x, y, wrong = [undefined, undefined] }: Cloud,
  { left, right, bottom, top }: Bounds,
  width: number,
  height: number,
): Work<Scatter> {
  const count = Math.min(x.count, y.count);
  const size = Math.min(width, height);
  const [disc, wrongDisc] = [discFor(count, size), discFor(Math.min(count, 4000), size)];
  const hits = new Uint32Array(width * height);
  const isWrong = new Uint8Array(hits.length);
  const points = new Int32Array(hits.length).fill(-1);
  const [wrongX, wrongY] = wrong;
  let [most, outside] = [1, count];
  const visit = (from: number, to: number): void => {
    for (let at = from; at < to; at++) {
      const [indexX, indexY] = [x.offset + at * x.stride, y.offset + at * y.stride];
      const column = Math.floor(shareOf(x.values[indexX]!, left, right) * width);
      const row = Math.floor((1 - shareOf(y.values[indexY]!, bottom, top)) * height);
      if (!(column >= 0 && column < width && row >= 0 && row < height)) continue;
      outside--;
      const isOff = Boolean(wrongX?.[indexX] || wrongY?.[indexY]);
      for (const offset of isOff ? wrongDisc : disc) {
        const [across, down] = [column + offset[0], row + offset[1]];
        if (across < 0 || across >= width || down < 0 || down >= height) continue;
        const pixel = down * width + across;
        most = Math.max(most, ++hits[pixel]!);
        if (isOff) isWrong[pixel] = 1;
        if (isOff || !isWrong[pixel]) points[pixel] = at;
      }
    }
  };
  yield* inStints(count, visit, 16_384);

  const pixels = blankPixels(width, height);
  const faintest = most > 50 ? 90 : 200;
  const gain = (255 - faintest) / Math.log(Math.max(2, most));
  yield* inStints(hits.length, (from, to) => {
    for (let pixel = from; pixel < to; pixel++) {
      if (isWrong[pixel]) setPixel(pixels, pixel, WRONG_COLOUR);
      else if (hits[pixel]! > 0)
        setPixel(pixels, pixel, LINE_COLOURS[0]!, faintest + gain * Math.log(hits[pixel]!));
    }
  });
  return { ...pixels, points, outside };
}

/** The point drawn nearest to a pixel, if one is within `reach` pixels. */
export function pointNear(
  { points, width, height }: Scatter,
  column: number,
  row: number,
  reach: number,
): number | undefined {
  let best: { point?: number; distance: number } = { distance: reach };
  for (let down = Math.max(0, row - reach); down < Math.min(height, row + reach + 1); down++) {
    for (let at = Math.max(0, column - reach); at < Math.min(width, column + reach + 1); at++) {
      const point = points[down * width + at]!;
      const distance = Math.hypot(at - column, down - row);
      if (point >= 0 && distance <= best.distance) best = { point, distance };
    }
  }
  return best.point;
}
