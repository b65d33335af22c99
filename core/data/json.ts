import { visit } from 'jsonc-parser';
import { elementCount, type Scalar } from '../scalar.ts';
import { isRecord, own } from '../validation.ts';
import { plural } from '../wording.ts';
import { isMissing, parseNumber } from './numbers.ts';
import {
  countTo,
  DataError,
  elementSpot,
  findColumn,
  NumberList,
  quote,
  unnamed,
  type Column,
  type Dataset,
  type Spot,
  type Values,
} from './values.ts';

const MOST_AXES = 16;

// Python writes NaN and Infinity bare, and JSON.parse would round a long integer.
const NEEDS_QUOTES = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

/** Nested arrays, a list of records, an object of columns, or a buffer from a result. */
export function openJson(text: string): Dataset {
  const root = parse(text);
  if (Array.isArray(root)) {
    const [first] = root as unknown[];
    if (!isRecord(first)) return unnamed(readNested(root));
    return records(Object.keys(first), root.length, (row, name) => {
      const record: unknown = root[row];
      if (isRecord(record)) return own(record, name);
      throw new DataError('it is not an object, as the first is.', { text: `row ${row + 1}` });
    });
  }
  if (isRecord(root) && Array.isArray(root.values) && Array.isArray(root.shape)) {
    return unnamed(readResultBuffer(root.values, root.shape));
  }
  const lists = isRecord(root) ? Object.entries(root) : [];
  const [[firstName, first] = []] = lists;
  if (!Array.isArray(first) || !lists.every(([, list]) => Array.isArray(list))) {
    throw new DataError('it must hold an array, such as [[1, 2], [3, 4]], or a list of records.');
  }
  if (lists.length === 1 && first.some(Array.isArray)) return unnamed(readNested(first));
  const columns = new Map(lists as [string, unknown[]][]);
  for (const [name, { length }] of columns) {
    if (length === first.length) continue;
    const has = `${quote(name)} has ${plural(length, 'value')}`;
    throw new DataError(`${has}, but ${quote(firstName!)} has ${first.length}.`);
  }
  return records([...columns.keys()], first.length, (row, name) => columns.get(name)![row]);
}

function parse(text: string): unknown {
  if (text.trim() === '') throw new DataError('it is empty.');
  const strict = text.replace(NEEDS_QUOTES, (token) =>
    token.startsWith('"') ? token : `"${token}"`,
  );
  try {
    return JSON.parse(strict);
  } catch {
    const fault = (spot?: Spot): DataError =>
      new DataError(
        'it is not valid JSON. Look for a comment, or a comma or bracket too few or too many.',
        spot,
      );
    try {
      const onError = (...[, , , line]: number[]): never => {
        throw fault({ text: `line ${line! + 1}`, line: line! + 1 });
      };
      visit(strict, { onError }, { disallowComments: true });
    } catch (error) {
      // Anything else is nesting that overflowed the stack.
      if (error instanceof DataError) throw error;
    }
    throw fault();
  }
}

/** Collects items as numbers, and counts those that are missing. */
class Collector {
  private readonly numbers = new NumberList();
  private readonly missing = { count: 0, first: 0 };

  constructor(
    private readonly shape: number[],
    private readonly spot: Values['spot'],
  ) {
    if (shape[0] === 0) throw new DataError('it is empty.');
  }

  add(item: unknown): void {
    this.numbers.push(typeof item === 'number' && Number.isFinite(item) ? item : this.other(item));
  }

  values(): Values {
    const { shape, spot, numbers, missing } = this;
    const notes =
      missing.count > 0
        ? [
            `${plural(missing.count, 'missing value')} became NaN, from ${spot(missing.first).text}.`,
          ]
        : [];
    return { shape, at: numbers.at, spot, notes };
  }

  private other(item: unknown): Scalar {
    if (typeof item === 'boolean') return Number(item);
    const index = this.numbers.length;
    if (item == null || (typeof item === 'string' && isMissing(item))) {
      if (this.missing.count++ === 0) this.missing.first = index;
      return NaN;
    }
    const isPlain = typeof item === 'string' && !item.includes(',');
    const value = isPlain ? parseNumber(item.trim(), '.') : undefined;
    if (value !== undefined) return value;
    if (typeof item === 'number') throw new DataError('the number is too large.', this.spot(index));
    const what =
      typeof item === 'string' ? quote(item) : Array.isArray(item) ? 'an array' : 'an object';
    throw new DataError(`${what} stands where a number should.`, this.spot(index));
  }
}

function readNested(root: unknown[]): Values {
  const shape: number[] = [];
  for (let first: unknown = root; Array.isArray(first); first = first[0]) {
    if (shape.push(first.length) > MOST_AXES) {
      throw new DataError(`its arrays nest more than ${MOST_AXES} deep.`);
    }
  }
  if (shape.includes(0)) throw new DataError('it is empty.');
  const collector = new Collector(shape, (index) => elementSpot(shape, index));
  const walk = (item: unknown, axis: number, path: string): void => {
    const extent = shape[axis]!;
    if (!Array.isArray(item) || item.length !== extent) {
      const has = Array.isArray(item) ? `has ${plural(item.length, 'item')}` : 'is not an array';
      const row = axis === 1 ? `row ${Number(path.slice(1, -1)) + 1}, ` : '';
      const message = `it ${has}, but the first has ${plural(extent, 'item')}. Rows must be equally long.`;
      throw new DataError(message, { text: `${row}element ${path}` });
    }
    if (axis === shape.length - 1) for (const value of item) collector.add(value);
    else item.forEach((inner, index) => walk(inner, axis + 1, `${path}[${index}]`));
  };
  walk(root, 0, '');
  return collector.values();
}

function readResultBuffer(list: unknown[], extents: unknown[]): Values {
  const values = readNested(list);
  const shape = extents.map(Number);
  const isShape = shape.length <= MOST_AXES && shape.every((n) => Number.isInteger(n) && n > 0);
  const count = elementCount(values.shape);
  if (isShape && shape.length > 0 && elementCount(shape) === count) return { ...values, shape };
  throw new DataError(`its ${plural(count, 'value')} do not fill the shape that it gives.`);
}

function records(
  names: string[],
  rows: number,
  cell: (row: number, name: string) => unknown,
): Dataset {
  if (names.length === 0) throw new DataError('its first record is empty.');
  return {
    names,
    columnNumbers: () => countTo(names.length),
    read(chosen?: readonly Column[]) {
      const picked = chosen?.map((each) => names[findColumn(each, names, names.length)]!) ?? names;
      const { length } = picked;
      const spot = (index: number): Spot => ({
        text: `row ${Math.floor(index / length) + 1}, column ${quote(picked[index % length]!)}`,
      });
      const collector = new Collector(length === 1 && !chosen ? [rows] : [rows, length], spot);
      for (let row = 0, index = 0; row < rows; row++) {
        for (const name of picked) {
          const item = cell(row, name);
          if (item === undefined) throw new DataError('it is absent. Write null.', spot(index));
          collector.add(item);
          index++;
        }
      }
      return collector.values();
    },
  };
}
