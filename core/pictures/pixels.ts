import type { Rgb } from './colours.ts';

/** RGBA, a row at a time from the top. Alpha is not multiplied in. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

export function blankPixels(width: number, height: number): Pixels {
  return { width, height, data: new Uint8ClampedArray(4 * width * height) };
}

export function setPixel({ data }: Pixels, pixel: number, colour: Rgb, alpha = 255): void {
  data[4 * pixel] = colour[0];
  data[4 * pixel + 1] = colour[1];
  data[4 * pixel + 2] = colour[2];
  data[4 * pixel + 3] = alpha;
}

/** Both corners are included, and what falls outside is dropped. */
export function fillBox(
  pixels: Pixels,
  [left, top, right, bottom]: readonly [number, number, number, number],
  colour: Rgb,
): void {
  const { width, height } = pixels;
  for (let y = Math.max(0, top); y <= Math.min(height - 1, bottom); y++) {
    for (let x = Math.max(0, left); x <= Math.min(width - 1, right); x++)
      setPixel(pixels, y * width + x, colour);
  }
}

/** Without smoothing, so that elements keep their edges. */
export function enlarge(source: Pixels, width: number, height: number): Pixels {
  if (source.width === width && source.height === height) return source;
  const target = blankPixels(width, height);
  const [from, to] = [new Uint32Array(source.data.buffer), new Uint32Array(target.data.buffer)];
  for (let y = 0; y < height; y++) {
    const start = Math.floor((y * source.height) / height) * source.width;
    for (let x = 0; x < width; x++)
      to[y * width + x] = from[start + Math.floor((x * source.width) / width)]!;
  }
  return target;
}
