import {
  converterTo,
  describeRange,
  elementCount,
  isFloat,
  sizeOf,
  viewAs,
  type Scalar,
  type ScalarType,
} from '../scalar.ts';
import { didYouMean, listNames, plural } from '../wording.ts';

/** What every reader gives, and how that becomes a buffer's bytes. */

/** Where in a file something is: `row 3, column 2`, or `element [2][1]`. */
export interface Spot {
  text: string;
  line?: number;
}

/** A fault of the file. Whoever opened it adds its name. */
export class DataError extends Error {
  constructor(
    message: string,
    readonly spot?: Spot,
  ) {
    super(message);
  }
}

/** A file's numbers in row-major order, each as exact as the file has it. */
export interface Values {
  shape: number[];
  at(index: number): Scalar;
  spot(index: number): Spot;
  /** What was skipped or assumed, as sentences. */
  notes: string[];
  /** Present where the file already holds a buffer's bytes. */
  stored?: { type: ScalarType; bytes: Uint8Array };
}

/** A column's name, or its number from 1. */
export type Column = string | number;

export interface Dataset {
  /** A name for each column that is read when none are chosen. */
  names: string[] | undefined;
  /** The numbers of those columns. */
  columnNumbers(): number[];
  /** With `columns`, the shape is `[rows, columns]`. */
  read(columns?: readonly Column[]): Values;
}

export function storeAs(type: ScalarType, values: Values): Uint8Array {
  if (values.stored?.type === type) return values.stored.bytes;
  const count = elementCount(values.shape);
  const bytes = new Uint8Array(count * sizeOf(type));
  const elements = viewAs(type, bytes);
  const convert = converterTo(type);
  const wantsWhole = !isFloat(type);
  for (let index = 0; index < count; index++) {
    const value = values.at(index);
    const isCut = wantsWhole && typeof value === 'number' && !Number.isInteger(value);
    const stored = isCut ? undefined : convert(value);
    if (stored === undefined) throw new DataError(misfit(value, type), values.spot(index));
    elements[index] = stored;
  }
  return bytes;
}

function misfit(value: Scalar, type: ScalarType): string {
  if (Number.isNaN(value)) {
    return `the value is missing or NaN, which ${type} cannot hold. Fill it in, or use f32 or f64.`;
  }
  if (!isFloat(type) && !Number.isInteger(Number(value))) {
    return `${value} is not a whole number, so it does not fit in ${type}. Use f32 or f64.`;
  }
  return `${value} does not fit in ${type} (${describeRange(type)}). Use a type that holds it.`;
}

/** A file's own text in a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

export function formatShape(shape: readonly number[]): string {
  return `[${shape.join(', ')}]`;
}

export function elementSpot(shape: readonly number[], index: number): Spot {
  const positions = shape.map(
    (extent, axis) => Math.floor(index / elementCount(shape.slice(axis + 1))) % extent,
  );
  const element = `element ${positions.map((position) => `[${position}]`).join('')}`;
  if (shape.length !== 2) return { text: element };
  return { text: `row ${positions[0]! + 1}, column ${positions[1]! + 1} (${element})` };
}

/** The index of a column among `width`, which `names` may name. */
export function findColumn(column: Column, names: readonly string[], width: number): number {
  if (typeof column === 'number') {
    if (column <= width) return column - 1;
    throw new DataError(`there is no column ${column}; it has ${plural(width, 'column')}.`);
  }
  const index = names.indexOf(column);
  if (index >= 0 && index === names.lastIndexOf(column)) return index;
  if (index >= 0) throw new DataError(`two columns are called ${quote(column)}. Give a number.`);
  const known = names.filter(Boolean);
  const offer =
    known.length > 0
      ? didYouMean(column, known) || ` It has ${listNames(known.map(quote))}.`
      : ' It has no header, so choose columns by their numbers, from 1.';
  throw new DataError(`there is no column ${quote(column)}.${offer}`);
}

/** Some columns of a table of values. A list counts as one column. */
export function pickColumns(values: Values, picked: readonly number[]): Values {
  const [rows = 0, ...rest] = values.shape;
  const width = elementCount(rest);
  const source = (index: number): number =>
    Math.floor(index / picked.length) * width + picked[index % picked.length]!;
  return {
    shape: [rows, picked.length],
    at: (index) => values.at(source(index)),
    spot: (index) => values.spot(source(index)),
    notes: values.notes,
  };
}

export function countTo(last: number): number[] {
  return Array.from({ length: last }, (_, index) => index + 1);
}

/** An array whose columns are known only by number. */
export function unnamed(values: Values): Dataset {
  const width = elementCount(values.shape.slice(1));
  const indexOf = (column: Column): number => findColumn(column, [], width);
  return {
    names: undefined,
    columnNumbers: () => countTo(width),
    read: (columns) => (columns ? pickColumns(values, columns.map(indexOf)) : values),
  };
}

/** Numbers as they are parsed. Doubles hold all but the largest integers. */
export class NumberList {
  length = 0;
  private doubles = new Float64Array(1024);
  private readonly exact = new Map<number, bigint>();

  push(value: Scalar): void {
    if (this.length === this.doubles.length) {
      const larger = new Float64Array(2 * this.length);
      larger.set(this.doubles);
      this.doubles = larger;
    }
    if (typeof value === 'bigint') this.exact.set(this.length, value);
    this.doubles[this.length++] = Number(value);
  }

  readonly at = (index: number): Scalar => {
    const value = this.doubles[index]!;
    return Math.abs(value) > Number.MAX_SAFE_INTEGER ? (this.exact.get(index) ?? value) : value;
  };
}
