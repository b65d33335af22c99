import { formatElement, type ExpectationReport } from '../../core/launch/expect.ts';
import type { BufferContents } from '../../core/result.ts';
import { elementCount, formatScalar, viewAs } from '../../core/scalar.ts';

export interface Cell {
  text: string;
  /** Set for an element that is known to be wrong. */
  expected: string | undefined;
}

/** Buffers as rows and columns: a matrix alone, or vectors of one length side by side. */
export interface Sheet {
  title: string;
  buffers: BufferContents[];
  rows: number;
  columns: number;
  /** Characters in the longest of the first values. */
  widest: number;
  rowLabel(row: number): string;
  columnLabel(column: number): string;
  cell(row: number, column: number): Cell;
  locate(buffer: string, index: number): { row: number; column: number };
}

const SAMPLED = 64;

function reader(
  buffer: BufferContents,
  reports: readonly ExpectationReport[],
): (index: number) => Cell {
  const elements = viewAs(buffer.type, buffer.bytes);
  const wrong = reports.find((report) => report.buffer === buffer.name)?.first ?? [];
  return (index) => ({
    text: index < elements.length ? formatScalar(buffer.type, elements[index]!) : '',
    expected: wrong.find((element) => element.index === index)?.expected,
  });
}

function sheetOf(buffers: BufferContents[], reports: readonly ExpectationReport[]): Sheet {
  const readers = buffers.map((buffer) => reader(buffer, reports));
  const { name, shape } = buffers[0]!;
  const length = Math.max(...buffers.map(({ type, bytes }) => viewAs(type, bytes).length));
  const samples = Array.from({ length: SAMPLED }, (_, at) =>
    Math.floor((at * (length - 1)) / (SAMPLED - 1)),
  );
  const widest = Math.max(
    ...readers.flatMap((read) => samples.map((index) => read(index).text.length)),
  );
  if (shape.length === 1) {
    const labels = buffers.map((buffer) => `${buffer.name} ${buffer.type}`);
    return {
      title: buffers.map((buffer) => buffer.name).join(', '),
      buffers,
      rows: length,
      columns: buffers.length,
      widest: Math.max(widest, ...labels.map((label) => label.length)),
      rowLabel: String,
      columnLabel: (column) => labels[column]!,
      cell: (row, column) => readers[column]!(row),
      locate: (buffer, row) => ({ row, column: buffers.findIndex((each) => each.name === buffer) }),
    };
  }
  const width = shape.at(-1)!;
  return {
    title: name,
    buffers,
    rows: Math.ceil(length / width),
    columns: Math.min(width, length),
    widest: Math.max(widest, String(width).length),
    rowLabel: (row) =>
      shape.length === 2 ? String(row) : formatElement('', shape.slice(0, -1), row),
    columnLabel: String,
    cell: (row, column) => readers[0]!(row * width + column),
    locate: (_buffer, index) => ({ row: Math.floor(index / width), column: index % width }),
  };
}

export function sheetsOf(
  buffers: readonly BufferContents[],
  reports: readonly ExpectationReport[],
): Sheet[] {
  const groups = new Map<string | number, BufferContents[]>();
  for (const buffer of buffers) {
    const key = buffer.shape.length === 1 ? buffer.shape[0]! : buffer.name;
    groups.set(key, [...(groups.get(key) ?? []), buffer]);
  }
  return [...groups.values()].map((group) => sheetOf(group, reports));
}

export function isTruncated({ type, shape, bytes }: BufferContents): boolean {
  return viewAs(type, bytes).length < elementCount(shape);
}
