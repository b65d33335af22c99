import type { View } from '../launch/display.ts';
import { elementCount, type ScalarType } from '../scalar.ts';
import type { Numbers, Series } from './numbers.ts';

/** How a buffer's axes become those of a picture. */

/** A last axis this short holds the parts of one thing: a colour, or a `float4`. */
const MOST_CHANNELS = 4;
export const MOST_LINES = 8;

/** Rows and columns of a buffer. A pixel's channels are next to each other. */
export interface Plane {
  offset: number;
  rows: number;
  columns: number;
  columnStride: number;
  channels: number;
}

/** The planes of a buffer, which differ only in where they start. */
export interface Stack extends Omit<Plane, 'offset'> {
  slices: number;
  sliceStride: number;
  /** The slices are the parts of the last axis, and not the first axes. */
  isByChannel: boolean;
}

function hasChannels(shape: readonly number[]): boolean {
  return shape.length >= 3 && shape.at(-1)! <= MOST_CHANNELS && shape.at(-2)! > MOST_CHANNELS;
}

/** A vector is folded into rows of `fold` elements, by default into a square. */
export function stackOf(shape: readonly number[], view: 'heatmap' | 'image', fold?: number): Stack {
  const count = elementCount(shape);
  const flat = { columnStride: 1, channels: 1, isByChannel: false };
  if (shape.length === 1) {
    const columns = Math.min(count, fold ?? Math.ceil(Math.sqrt(count)));
    return { ...flat, rows: Math.ceil(count / columns), columns, slices: 1, sliceStride: count };
  }
  const isColour = view === 'image' && shape.length >= 3 && shape.at(-1)! <= MOST_CHANNELS;
  if (isColour || (shape.length === 3 && hasChannels(shape))) {
    const [rows, columns, parts] = shape.slice(-3) as [number, number, number];
    const size = rows * columns * parts;
    const plane = { rows, columns, columnStride: parts };
    return isColour
      ? { ...plane, channels: parts, slices: count / size, sliceStride: size, isByChannel: false }
      : { ...plane, channels: 1, slices: parts, sliceStride: 1, isByChannel: true };
  }
  const [rows, columns] = shape.slice(-2) as [number, number];
  return { ...flat, rows, columns, slices: count / (rows * columns), sliceStride: rows * columns };
}

export function planeOf(stack: Stack, slice: number): Plane {
  const { rows, columns, columnStride, channels, sliceStride } = stack;
  return { offset: slice * sliceStride, rows, columns, columnStride, channels };
}

export function indexIn(plane: Plane, row: number, column: number): number {
  return plane.offset + (row * plane.columns + column) * plane.columnStride;
}

export function placeIn(
  { slices, rows, columns, columnStride, sliceStride, isByChannel }: Stack,
  index: number,
): { slice: number; row: number; column: number } {
  const pixel = Math.floor(index / columnStride) % (rows * columns);
  const slice = isByChannel ? index % slices : Math.floor(index / sliceStride);
  return { slice, row: Math.floor(pixel / columns), column: pixel % columns };
}

/** One of `columns` interleaved series, as far as `values` goes. */
export function columnOf(values: Numbers, columns: number, column: number): Series {
  const count = Math.max(0, Math.ceil((values.length - column) / columns));
  return { values, offset: column, stride: columns, count };
}

/** A tall matrix with few columns has a line for each column; any other has one for each row. */
export function linesOf(shape: readonly number[]): { by: 'column' | 'row'; count: number } {
  const columns = shape.at(-1)!;
  const rows = elementCount(shape) / columns;
  return columns <= MOST_LINES && rows > columns
    ? { by: 'column', count: columns }
    : { by: 'row', count: rows };
}

export function lineOf(values: Numbers, shape: readonly number[], line: number): Series {
  const columns = shape.at(-1)!;
  if (linesOf(shape).by === 'column') return columnOf(values, columns, line);
  const offset = line * columns;
  const count = Math.max(0, Math.min(columns, values.length - offset));
  return { values, offset, stride: 1, count };
}

/** The first two columns. A vector is read as x, y, x, y. */
export function pointsOf(values: Numbers, shape: readonly number[]): [x: Series, y: Series] {
  const columns = shape.length > 1 ? Math.max(2, shape.at(-1)!) : 2;
  const y = columnOf(values, columns, 1);
  return [{ ...columnOf(values, columns, 0), count: y.count }, y];
}

/** The picture that suits a buffer best. */
export function likeliestPicture(
  type: ScalarType,
  shape: readonly number[],
): Exclude<View, 'table'> {
  const [rows, columns] = shape as [number, number];
  if (shape.length === 1) return 'line';
  if (hasChannels(shape) && type === 'u8' && shape.at(-1) !== 2) return 'image';
  const isList = shape.length === 2 && columns <= MOST_CHANNELS && rows > 4 * columns;
  if (isList) return columns === 1 ? 'line' : 'points';
  return 'heatmap';
}

/** Numbers are what people debug with, so only a grid too large to read starts as a picture. */
export function defaultView(type: ScalarType, shape: readonly number[]): View {
  const picture = likeliestPicture(type, shape);
  if (picture === 'image') return picture;
  const { rows, columns } = stackOf(shape, 'heatmap');
  return picture === 'heatmap' && Math.min(rows, columns) >= 32 ? picture : 'table';
}
