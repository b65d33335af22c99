import { Unzlib } from 'fflate';
import type { Picture } from './picture.ts';
import { DataError } from './values.ts';

/**
 * https://www.w3.org/TR/png-3/. fast-png, which writes our PNGs, is not used to read them: it
 * inflates without bound, and misreads interlaced images of fewer than 8 bits.
 */

interface Png {
  width: number;
  height: number;
  bits: number;
  colourType: number;
  isInterlaced: boolean;
  chunks: Map<string, Uint8Array[]>;
}

/** The first column and row of a pass, and the steps between its pixels. */
type Pass = readonly [x: number, y: number, across: number, down: number];

const INDEXED = 3;
const COLOUR_TYPES: Record<number, { channels: number; bits: number[] }> = {
  0: { channels: 1, bits: [1, 2, 4, 8, 16] },
  2: { channels: 3, bits: [8, 16] },
  3: { channels: 1, bits: [1, 2, 4, 8] },
  4: { channels: 2, bits: [8, 16] },
  6: { channels: 4, bits: [8, 16] },
};
const WHOLE: Pass[] = [[0, 0, 1, 1]];
const ADAM7: Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];
/** Deflate expands at most a thousandfold, so this bounds what one push can give. */
const BYTES_A_PUSH = 16_384;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

const damaged = (what: string): DataError => new DataError(`the PNG is damaged: ${what}.`);
const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function openPng(file: Uint8Array): Picture {
  const chunks = readChunks(file);
  const header = chunks.get('IHDR')?.[0];
  if (header?.length !== 13) throw damaged('it has no header');
  const [width, height] = [viewOf(header).getUint32(0), viewOf(header).getUint32(4)];
  const [bits = 0, colourType = 0, compression, filtering, interlace = 0] = header.subarray(8);
  const isKnown = COLOUR_TYPES[colourType]?.bits.includes(bits) && !compression && !filtering;
  if (!isKnown || interlace > 1 || width * height === 0) throw damaged('its header is not valid');
  const png = { width, height, bits, colourType, isInterlaced: interlace === 1, chunks };
  const notes = chunks.has('acTL') ? ['It is an animation, of which one frame was read.'] : [];
  return { width, height, depth: bits === 16 ? 16 : 8, notes, decode: () => decode(png) };
}

function readChunks(file: Uint8Array): Png['chunks'] {
  const chunks: Png['chunks'] = new Map();
  const view = viewOf(file);
  for (let at = 8; !chunks.has('IEND');) {
    const end = at + 8 > file.length ? Infinity : at + 8 + view.getUint32(at);
    if (end + 4 > file.length) throw new DataError('the PNG is cut short.');
    const type = String.fromCharCode(...file.subarray(at + 4, at + 8));
    if (/^(?:IHDR|PLTE|tRNS|IDAT|IEND|acTL)$/.test(type)) {
      let crc = -1;
      for (let byte = at + 4; byte < end; byte++)
        crc = CRC_TABLE[(crc ^ file[byte]!) & 0xff]! ^ (crc >>> 8);
      if (~crc !== view.getInt32(end)) throw damaged(`its ${type} chunk fails its checksum`);
      if (!chunks.has(type)) chunks.set(type, []);
      chunks.get(type)!.push(file.subarray(at + 8, end));
    }
    at = end + 4;
  }
  return chunks;
}

function inflate(parts: readonly Uint8Array[], size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  let filled = 0;
  const inflator = new Unzlib((piece) => {
    bytes.set(piece.subarray(0, size - filled), filled);
    filled = Math.min(size, filled + piece.length);
  });
  try {
    for (const part of parts) {
      for (let at = 0; at < part.length && filled < size; at += BYTES_A_PUSH)
        inflator.push(part.subarray(at, at + BYTES_A_PUSH));
    }
    if (filled < size) inflator.push(new Uint8Array(), true);
  } catch {
    throw damaged('its pixels cannot be unpacked');
  }
  if (filled < size) throw damaged('it has too few pixels for its size');
  return bytes;
}

function decode(png: Png): Uint8Array | Uint16Array {
  const { width, height, bits } = png;
  const pixelBits = bits * COLOUR_TYPES[png.colourType]!.channels;
  const passes = (png.isInterlaced ? ADAM7 : WHOLE)
    .map(([x, y, across, down]) => {
      const [columns, rows] = [Math.ceil((width - x) / across), Math.ceil((height - y) / down)];
      return { x, y, across, down, columns, rows, length: Math.ceil((columns * pixelBits) / 8) };
    })
    .filter(({ columns, rows }) => columns > 0 && rows > 0);
  const size = passes.reduce((total, { rows, length }) => total + rows * (1 + length), 0);
  const bytes = inflate(png.chunks.get('IDAT') ?? [], size);
  const rgba = new (bits === 16 ? Uint16Array : Uint8Array)(width * height * 4);
  const put = pixelWriter(png, rgba);

  let at = 0;
  for (const { x, y, across, down, columns, rows, length } of passes) {
    let above: Uint8Array = new Uint8Array(length);
    for (let row = 0; row < rows; row++, at += 1 + length) {
      const line = bytes.subarray(at + 1, at + 1 + length);
      unfilter(bytes[at]!, line, above, Math.ceil(pixelBits / 8));
      const first = (y + row * down) * width + x;
      for (let column = 0; column < columns; column++)
        put(line, column, 4 * (first + column * across));
      above = line;
    }
  }
  return rgba;
}

function unfilter(filter: number, line: Uint8Array, above: Uint8Array, step: number): void {
  if (filter > 4) throw damaged('a row has an unknown filter');
  for (let at = 0; filter > 0 && at < line.length; at++) {
    const left = at < step ? 0 : line[at - step]!;
    const up = above[at]!;
    if (filter === 4) line[at]! += paeth(left, up, at < step ? 0 : above[at - step]!);
    else line[at]! += filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
  }
}

function paeth(left: number, up: number, corner: number): number {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

function pixelWriter(
  { bits, colourType, chunks }: Png,
  rgba: Uint8Array | Uint16Array,
): (line: Uint8Array, column: number, to: number) => void {
  const { channels } = COLOUR_TYPES[colourType]!;
  const most = 2 ** bits - 1;
  const sample = (line: Uint8Array, index: number): number => {
    if (bits === 8) return line[index]!;
    if (bits === 16) return (line[2 * index]! << 8) | line[2 * index + 1]!;
    return (line[(index * bits) >> 3]! >> (8 - bits - ((index * bits) & 7))) & most;
  };
  const transparency = chunks.get('tRNS')?.[0] ?? new Uint8Array();

  if (colourType === INDEXED) {
    const palette = chunks.get('PLTE')?.[0] ?? new Uint8Array();
    return (line, column, to) => {
      const entry = sample(line, column);
      if (3 * entry + 3 > palette.length) throw damaged('a pixel is not in its palette');
      for (let channel = 0; channel < 3; channel++)
        rgba[to + channel] = palette[3 * entry + channel]!;
      rgba[to + 3] = transparency[entry] ?? 255;
    };
  }
  const white = bits === 16 ? most : 255;
  const colours = channels > 2 ? 3 : 1;
  const clear = Array.from({ length: colours }, (_, channel) =>
    transparency.length === 2 * colours ? viewOf(transparency).getUint16(2 * channel) : -1,
  );
  return (line, column, to) => {
    let isClear = true;
    for (let channel = 0; channel < 3; channel++) {
      const value = sample(line, column * channels + (channel % colours));
      isClear &&= value === clear[channel % colours];
      rgba[to + channel] = value * (white / most);
    }
    if (channels > colours) rgba[to + 3] = sample(line, column * channels + colours);
    else rgba[to + 3] = isClear ? 0 : white;
  };
}
