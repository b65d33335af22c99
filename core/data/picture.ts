import { elementCount, isFloat, type ScalarType } from '../scalar.ts';
import { DataError, formatShape, storeAs } from './values.ts';

/** An image whose size is known from its header, before any of it is unpacked. */
export interface Picture {
  width: number;
  height: number;
  /** Bits in a sample of what `decode` gives. */
  depth: 8 | 16;
  notes: string[];
  /** Red, green, blue and alpha, from the top left. */
  decode(): Uint8Array | Uint16Array;
}

/** ITU-R BT.601's weights, which JPEG, OpenCV and Pillow use. */
const LUMA = [0.299, 0.587, 0.114] as const;

/** WGSL has no bytes, so a `u32` holds a whole pixel. */
export function pictureShape({ width, height }: Picture, type: ScalarType): number[] {
  return type === 'u32' ? [height, width] : [height, width, 4];
}

/** How many elements `shape` has for each pixel. */
export function channelsIn(picture: Picture, shape: readonly number[]): number {
  const { width, height } = picture;
  const channels = elementCount(shape) / (width * height);
  const isList = shape.length === 1 || (shape[0] === width * height && channels > 1);
  const hasRows = isList || shape[0] === height;
  if (hasRows && [1, 2, 3, 4].includes(channels)) return channels;
  throw new DataError(
    `it is ${width} pixels wide and ${height} high, which does not fit the shape ${formatShape(shape)}. ` +
      `Leave the shape out, or give [${height}, ${width}] for grey or [${height}, ${width}, 4] for colour.`,
  );
}

/** One channel is grey, two are grey and alpha, three are RGB and four are RGBA. */
export function pixelsAs(picture: Picture, type: ScalarType, shape: readonly number[]): Uint8Array {
  const given = channelsIn(picture, shape);
  if (type === 'u32' && given === 1 && shape.length < 3) {
    return pixelsAs(picture, 'u8', [picture.height, picture.width, 4]);
  }
  const samples = picture.decode();
  if (type === 'u8' && given === 4 && samples instanceof Uint8Array) return samples;
  const white = 2 ** picture.depth - 1;
  const level = isFloat(type)
    ? (sample: number): number => sample / white
    : (sample: number): number => Math.round((sample * (type === 'u16' ? 65_535 : 255)) / white);
  const grey = (at: number): number => {
    const [red, green, blue] = [samples[at]!, samples[at + 1]!, samples[at + 2]!];
    return red === green && red === blue ? red : LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue;
  };
  return storeAs(type, {
    shape: [...shape],
    notes: [],
    at(index) {
      const channel = index % given;
      const pixel = ((index - channel) / given) * 4;
      if (given > 2) return level(samples[pixel + channel]!);
      return level(channel === 0 ? grey(pixel) : samples[pixel + 3]!);
    },
    spot(index) {
      const pixel = Math.floor(index / given);
      const row = Math.floor(pixel / picture.width);
      return { text: `row ${row + 1}, column ${(pixel % picture.width) + 1}` };
    },
  });
}
