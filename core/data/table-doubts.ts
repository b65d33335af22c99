import { plural } from '../wording.ts';
import { markOf } from './numbers.ts';
import type { Row } from './rows.ts';
import { countsUp, type Layout } from './table-layout.ts';
import { DataError, quote } from './values.ts';

/** Tables that could be read in two ways. */

export interface Survey {
  separator: string;
  sample: readonly Row[];
  layout: Layout;
}

/** One column of decimal commas looks like two columns of whole numbers. */
export function refuseSplitDecimals({ layout, sample, separator }: Survey): void {
  const { start, titles, headers } = layout;
  const body = sample.filter(({ line, kind }) => kind === 'cells' && line >= start.line);
  const isDecimal = ({ text }: Row): boolean => /^[-+−]?[\d.]+(?:,\d+(?:e.\d+)?)?$/i.test(text);
  if (separator !== ',' || !body.every(isDecimal)) return;
  const pairs = body.filter(({ cells }) => cells.length === 2);
  if (pairs.some(({ text }) => markOf(text) === undefined)) return;
  const heading = [...titles, ...headers].sort((a, b) => a.line - b.line).at(-1);
  const isOneColumn =
    pairs.length < body.length || pairs.some(({ cells }) => /^0\d/.test(cells[1]!));
  const [pair] = pairs;
  if (!pair || !(heading ? heading.cells.length === 1 : isOneColumn)) return;
  const message = `${quote(pair.text)} could be one number with a decimal comma, or two. Add "decimal": "," for one column, or "separator": "," for two.`;
  throw new DataError(message, { text: `row ${pair.line}`, line: pair.line });
}

/** More cells than headings is what commas inside numbers look like. */
export function refuseShortHeader({ layout, separator }: Survey): void {
  const { titles, headers, start, width } = layout;
  const row = titles.at(-1);
  if (!row || row.line !== start.line - 1 || headers.length > 0 || separator === ' ') return;
  const { cells, line } = row;
  if (cells.length < 2 || cells.length >= width) return;
  const message = `it has ${plural(cells.length, 'heading')}, but the rows under it have ${width} cells. If there are separators inside numbers, put those in quotes. If this row is a title, add "skip": ${line}.`;
  throw new DataError(message, { text: `row ${line}`, line });
}

/** Years, or the numbers that pandas gives to columns, above values of another kind. */
export function mayStartWithHeader({ layout, sample }: Survey): boolean {
  const { cells, line } = layout.start;
  const headings = layout.columns.map((column) => cells[column]);
  const next = sample.find((row) => row.kind === 'cells' && row.line > line);
  if (!next || !countsUp(headings)) return false;
  const hasFractions = next.cells.some((cell) => markOf(cell) !== undefined);
  return headings[0] === '0'
    ? hasFractions
    : headings.length > 1 && /^(?:19|20)\d\d$/.test(headings[0]!);
}
