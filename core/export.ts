import type { BufferContents } from './result.ts';
import { formatScalar, sizeOf, viewAs } from './scalar.ts';

export { asPng, pngNote, pngProblem } from './data/write-png.ts';

/** A buffer as a file, in pieces so that a large one is never a single string. */

const VALUES_A_PIECE = 65_536;

export function* asNpy({ type, shape, bytes }: BufferContents): Generator<Uint8Array> {
  const dtype = `${sizeOf(type) === 1 ? '|' : '<'}${type.charAt(0)}${sizeOf(type)}`;
  const extents = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const fields = `{'descr': '${dtype}', 'fortran_order': False, 'shape': (${extents}), }`;
  // The format pads its header so that the data starts at a multiple of 64 bytes.
  const length = Math.ceil((10 + fields.length + 1) / 64) * 64 - 10;
  const encoder = new TextEncoder();
  yield Uint8Array.of(0x93, ...encoder.encode('NUMPY'), 1, 0, length & 0xff, length >> 8);
  yield encoder.encode(`${fields.padEnd(length - 1)}\n`);
  yield bytes;
}

/** A row for each index of all axes but the last; a one-dimensional buffer is a column. */
export function* asCsv({ type, shape, bytes }: BufferContents): Generator<string> {
  const elements = viewAs(type, bytes);
  const columns = shape.length > 1 ? shape.at(-1)! : 1;
  let piece = '';
  for (let index = 0; index < elements.length; index++) {
    piece += formatScalar(type, elements[index]!) + ((index + 1) % columns === 0 ? '\n' : ',');
    if ((index + 1) % VALUES_A_PIECE !== 0) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}
