import type { Structs } from './data/structs.ts';
import type { BufferContents } from './result.ts';
import {
  elementCount,
  formatScalar,
  sizeOf,
  viewAs,
  type Scalar,
  type ScalarType,
} from './scalar.ts';

export { asPng, pngNote, pngProblem } from './data/write-png.ts';

/** A buffer as a file, in pieces so that a large one is never a single string. */

const VALUES_A_PIECE = 65_536;

function dtypeOf(type: ScalarType): string {
  return `'${sizeOf(type) === 1 ? '|' : '<'}${type.charAt(0)}${sizeOf(type)}'`;
}

function tuple(extents: readonly number[]): string {
  return `(${extents.length === 1 ? `${extents[0]},` : extents.join(', ')})`;
}

function* npyHeader(descr: string, shape: readonly number[]): Generator<Uint8Array> {
  const encoder = new TextEncoder();
  const text = `{'descr': ${descr}, 'fortran_order': False, 'shape': ${tuple(shape)}, }`;
  const fields = encoder.encode(text);
  // Version 1 has only Latin-1, and two bytes for the header's length.
  const isPlain = fields.length === text.length && fields.length < 65_000;
  const start = isPlain ? 10 : 12;
  // The format pads its header so that the data starts at a multiple of 64 bytes.
  const length = Math.ceil((start + fields.length + 1) / 64) * 64 - start;
  const lengthBytes = new Uint8Array(Uint32Array.of(length).buffer, 0, start - 8);
  yield Uint8Array.of(0x93, ...encoder.encode('NUMPY'), isPlain ? 1 : 3, 0, ...lengthBytes);
  yield encoder.encode(`${text}${' '.repeat(length - fields.length - 1)}\n`);
}

export function* asNpy({ type, shape, bytes }: BufferContents): Generator<Uint8Array> {
  yield* npyHeader(dtypeOf(type), shape);
  yield bytes;
}

/** A row for each index of all axes but the last; a one-dimensional buffer is a column. */
export function* asCsv({ type, shape, bytes }: BufferContents): Generator<string> {
  const elements = viewAs(type, bytes);
  const columns = shape.length > 1 ? shape.at(-1)! : 1;
  let piece = '';
  for (let index = 0; index < elements.length; index++) {
    piece += numberCell(type, elements[index]!) + ((index + 1) % columns === 0 ? '\n' : ',');
    if ((index + 1) % VALUES_A_PIECE !== 0) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

/** A structured array, with no padding. */
export function* structsAsNpy({ shape, fields }: Structs): Generator<Uint8Array> {
  const members = fields.map(({ name, type, shape: own }) => {
    const axes = own.length > shape.length ? `, ${tuple(own.slice(shape.length))}` : '';
    return `('${name.replace(/[^\p{L}\p{N}_.]/gu, '_')}', ${dtypeOf(type)}${axes})`;
  });
  yield* npyHeader(`[${members.join(', ')}]`, shape);
  const count = elementCount(shape);
  const packed = new Uint8Array(fields.reduce((total, { bytes }) => total + bytes.length, 0));
  for (let row = 0, to = 0; row < count; row++) {
    for (const { bytes } of fields) {
      const size = bytes.length / count;
      for (let from = row * size; from < (row + 1) * size; from++) packed[to++] = bytes[from]!;
    }
  }
  yield packed;
}

/** A row for each struct, under a header of the fields' names. */
export function* structsAsCsv({ shape, fields }: Structs): Generator<string> {
  const count = elementCount(shape);
  const columns = fields.flatMap(({ name, type, shape: own, bytes }) => {
    const [elements, length] = [viewAs(type, bytes), elementCount(own) / count];
    return Array.from({ length }, (_, at) => ({
      heading: textCell(own.length > shape.length ? `${name}[${at}]` : name),
      cell: (row: number) => numberCell(type, elements[row * length + at]!),
    }));
  });
  let piece = `${columns.map(({ heading }) => heading).join()}\n`;
  for (let row = 0; row < count; row++) {
    piece += `${columns.map(({ cell }) => cell(row)).join()}\n`;
    if (piece.length < VALUES_A_PIECE) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

/** A spreadsheet takes -Infinity for a formula. R, NumPy and pandas read this as the same value. */
function numberCell(type: ScalarType, value: Scalar): string {
  return value === -Infinity ? '-1e999' : formatScalar(type, value);
}

/** Text that a spreadsheet will not take for a formula. */
function textCell(text: string): string {
  const inert = /^[\s=+\-@]/.test(text) ? `'${text}` : text;
  return /[",;\s]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
