import { isFloat, type ScalarType } from '../scalar.ts';
import { lightnessOf, oddColour, shadeOf, WRONG_COLOUR, type ColourScale } from './colours.ts';
import { indexIn, type Plane } from './layout.ts';
import type { Extent, Numbers } from './numbers.ts';
import { blankPixels, setPixel, type Pixels } from './pixels.ts';
import { inStints, STINT, type Work } from './work.ts';

/** Whole rows and columns of a plane. */
export interface Region {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** How numbers are read as light: up to `white` in each channel, or as four bytes in one. */
export type Exposure = { white: number } | { packed: 'rgba' | 'rgb' };

export interface Raster {
  values: Numbers;
  plane: Plane;
  paint: ColourScale | Exposure;
  /** Not 0 for each wrong element. The others are then drawn in grey. */
  wrong?: Uint8Array | undefined;
}

export function exposureOf(type: ScalarType, channels: number, { min, max }: Extent): Exposure {
  // WGSL has no 8-bit type, so its pixels are 32-bit words: packed colours, or greys up to 255.
  if ((type === 'u32' || type === 'i32') && channels === 1) {
    if (max >= 2 ** 24 || max < 0 || min < -(2 ** 16)) return { packed: 'rgba' };
    if (max >= 2 ** 16) return { packed: 'rgb' };
  }
  // A filter may overshoot a little without meaning another scale.
  if (max <= (isFloat(type) ? 2 : 1)) return { white: 1 };
  return { white: max <= 2 * 255 ? 255 : type === 'u16' ? 65_535 : max };
}

export function wholeRegion({ rows, columns }: Pick<Plane, 'rows' | 'columns'>): Region {
  return { left: 0, top: 0, width: columns, height: rows };
}

export interface Rastered extends Pixels {
  /** The pixels that are NaN, infinite or wrong, where they are so few that one could miss them. */
  strays: number[];
}

const MOST_STRAYS = 24;

/** Sums of the elements under each pixel of one row of the picture. */
class Pool {
  readonly marked: number[] = [];
  private readonly sums: Float64Array;
  private readonly counts: Uint32Array;
  /** 0, or the NaN or infinity to show. */
  private readonly odd: Float64Array;
  private readonly isWrong: Uint8Array;

  constructor(
    private readonly raster: Raster,
    private readonly region: Region,
    private readonly pixels: Pixels,
  ) {
    this.sums = new Float64Array(4 * pixels.width);
    this.counts = new Uint32Array(pixels.width);
    this.odd = new Float64Array(pixels.width);
    this.isWrong = new Uint8Array(pixels.width);
  }

  add(row: number, from: number, to: number): void {
    const { sums, counts, odd, isWrong, region } = this;
    const { values, plane, paint, wrong } = this.raster;
    const { channels, columnStride } = plane;
    const { width } = this.pixels;
    const isPacked = 'packed' in paint;
    let index = indexIn(plane, region.top + row, region.left + from);
    for (let at = from; at < to && index + channels <= values.length; at++, index += columnStride) {
      const x = Math.floor((at * width) / region.width);
      counts[x]!++;
      for (let channel = 0; channel < channels; channel++) {
        const value = values[index + channel]!;
        if (wrong?.[index + channel]) isWrong[x] = 1;
        if (isPacked) {
          for (let byte = 0; byte < 4; byte++) sums[4 * x + byte]! += (value >>> (8 * byte)) & 255;
        } else if (Number.isFinite(value)) sums[4 * x + channel]! += value;
        else if (!Number.isNaN(odd[x])) odd[x] = value;
      }
    }
  }

  flush(y: number): void {
    const { sums, counts, odd, isWrong, pixels } = this;
    const { paint, wrong } = this.raster;
    for (let x = 0, pixel = y * pixels.width; x < pixels.width; x++, pixel++) {
      if (counts[x] === 0) continue;
      if ((odd[x] !== 0 || isWrong[x]) && this.marked.length <= MOST_STRAYS)
        this.marked.push(pixel);
      if (odd[x] !== 0) setPixel(pixels, pixel, oddColour(odd[x]!));
      else if (isWrong[x]) setPixel(pixels, pixel, WRONG_COLOUR);
      else {
        if ('shades' in paint) setPixel(pixels, pixel, shadeOf(paint, sums[4 * x]! / counts[x]!));
        else this.expose(x, 4 * pixel, paint);
        if (wrong) toGrey(pixels.data, 4 * pixel);
      }
    }
    for (const each of [sums, counts, odd, isWrong]) each.fill(0);
  }

  private expose(x: number, at: number, exposure: Exposure): void {
    const { sums } = this;
    const { data } = this.pixels;
    const isPacked = 'packed' in exposure;
    const channels = isPacked ? exposure.packed.length : this.raster.plane.channels;
    const gain = (isPacked ? 1 : 255 / exposure.white) / this.counts[x]!;
    for (let part = 0; part < 3; part++)
      data[at + part] = sums[4 * x + (channels < 3 ? 0 : part)]! * gain;
    data[at + 3] = channels % 2 === 0 ? sums[4 * x + channels - 1]! * gain : 255;
  }
}

function toGrey(data: Uint8ClampedArray, at: number): void {
  const grey = lightnessOf(data[at]!, data[at + 1]!, data[at + 2]!);
  data[at] = data[at + 1] = data[at + 2] = grey;
}

/**
 * A heat map or an image, with at most one pixel for each element. A pixel that covers several shows
 * their mean, unless one is NaN, infinite or wrong: shrinking never hides those.
 */
export function* rasterize(
  raster: Raster,
  region: Region,
  mostWidth: number,
  mostHeight: number,
): Work<Rastered> {
  const pixels = blankPixels(
    Math.min(region.width, mostWidth),
    Math.min(region.height, mostHeight),
  );
  const pool = new Pool(raster, region, pixels);
  const pixelRow = (row: number): number => Math.floor((row * pixels.height) / region.height);
  const visit = (from: number, to: number): void => {
    for (let at = from; at < to;) {
      const [row, column] = [Math.floor(at / region.width), at % region.width];
      const end = Math.min(region.width, column + to - at);
      pool.add(row, column, end);
      if (end === region.width && pixelRow(row + 1) > pixelRow(row)) pool.flush(pixelRow(row));
      at += end - column;
    }
  };
  yield* inStints(region.width * region.height, visit, STINT / 2);
  return { ...pixels, strays: pool.marked.length > MOST_STRAYS ? [] : pool.marked };
}
