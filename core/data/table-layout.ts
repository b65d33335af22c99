import { isMissing, isNumber, resemblesNumber } from './numbers.ts';
import type { Row } from './rows.ts';
import { DataError } from './values.ts';

/** Tells a table's parts apart from its first rows: title, header, row names and numbers. */

export interface Layout {
  /** The first row of data. */
  start: Row;
  titles: Row[];
  headers: Row[];
  /** For each header, the last first, the name of every column. */
  names: string[][];
  /** Cells in a row, without empty ones at the end of them all. */
  width: number;
  /** The columns that are read when none are chosen, from 0. */
  columns: number[];
  /** The column that holds row names. */
  labels: number | undefined;
  /** The columns that are mostly numbers. */
  numeric: number[];
}

const isEmpty = (cell: string | undefined): boolean => !cell;
const isText = (cell: string): boolean => !isMissing(cell) && !isNumber(cell);
const isWord = (cell: string): boolean => isText(cell) && !resemblesNumber(cell);
const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);

export function filledWidth({ cells }: Row): number {
  return cells.findLastIndex(Boolean) + 1;
}

/** Whether cells are whole numbers that go up by one. */
export function countsUp(cells: readonly (string | undefined)[]): boolean {
  return cells.every((cell, index) => cell === String(Number(cells[0]) + index));
}

/** `header` is the launch's word on whether there is one. */
export function findLayout(sample: readonly Row[], header: boolean | undefined): Layout {
  const rows = sample.filter(({ kind }) => kind === 'cells');
  const { numeric, usualWidth } = surveyColumns(rows);
  let first = header === false ? 0 : firstDataRow(rows, numeric);
  const hasWords = rows.slice(0, first).some((row) => isHeaderShaped(row, numeric));
  const isNumbered = header ?? isHeaderOfNumbers(rows[first]!, rows.slice(first + 1));
  const isForced = isNumbered && !hasWords;
  if (isForced) first++;
  const body = rows.slice(first);
  const [start] = body;
  if (!start) throw new DataError('it has a header, but no rows of numbers under it.');

  const above = rows.slice(0, first);
  const heading = isForced ? above.at(-1) : above.findLast((row) => isHeaderShaped(row, numeric));
  const usual = body.filter(({ cells }) => cells.length === usualWidth);
  const filled = [...(heading ? [heading] : []), ...(usual.length > 0 ? usual : body)];
  const width = Math.min(usualWidth, Math.max(1, ...filled.map(filledWidth)));
  const margin = range(0, width).findIndex((at) => !filled.every((row) => isEmpty(row.cells[at])));

  const hasLabels = margin >= 0 && width - margin > 1 && hasRowNames(heading, body, margin);
  const isHeader = heading && (hasLabels || isForced || heading.cells.length >= width);
  const headers = isHeader ? headerRows(above, heading) : [];

  // numpy.savetxt puts its header in a comment.
  const comment = sample.findLast(({ line, kind }) => kind === 'comment' && line < start.line);
  const naming = headers.length === 0 && comment?.cells.length === width ? [comment] : headers;
  const names = naming
    .map(({ cells }) => (hasLabels && cells.length < usualWidth ? ['', ...cells] : cells))
    .reverse();
  return {
    start,
    titles: above.filter((row) => !headers.includes(row)),
    headers,
    names,
    width,
    columns: range(Math.max(0, margin) + Number(hasLabels), width),
    labels: hasLabels ? margin : undefined,
    numeric,
  };
}

/** A row of names may have a row of units under it. */
function headerRows(above: readonly Row[], last: Row): Row[] {
  const rows = [last];
  const filledIn = ({ cells }: Row): number => cells.filter(Boolean).length;
  for (const row of above.slice(0, above.indexOf(last)).reverse()) {
    if (row.line !== rows[0]!.line - 1 || filledIn(row) < Math.max(2, filledIn(last))) break;
    rows.unshift(row);
  }
  return rows;
}

function surveyColumns(rows: readonly Row[]): { numeric: number[]; usualWidth: number } {
  const withNumbers = rows.filter(({ cells }) => cells.some((cell) => cell && !isWord(cell)));
  if (withNumbers.length === 0) {
    throw new DataError(rows.length === 0 ? 'it is empty.' : 'there are no numbers in it.');
  }
  const tally = new Map<number, number>();
  for (const { cells } of withNumbers) {
    // On a tie the first row's width wins, unless that row is a title with a number in it.
    const weight = cells.some(isWord) ? 1 : 1.01;
    tally.set(cells.length, (tally.get(cells.length) ?? 0) + weight);
  }
  const [usualWidth] = [...tally].reduce((best, next) => (next[1] > best[1] ? next : best));
  const usual = withNumbers.filter(({ cells }) => cells.length === usualWidth);
  const numeric = range(0, usualWidth).filter((at) => {
    const cells = usual.map((row) => row.cells[at]!).filter(Boolean);
    return cells.length > 0 && 2 * cells.filter(isWord).length <= cells.length;
  });
  return { numeric, usualWidth };
}

/** A row with a mistake in it is data too, so that the mistake is reported and not skipped. */
function firstDataRow(rows: readonly Row[], numeric: readonly number[]): number {
  const valuesOf = ({ cells }: Row): string[] => numeric.map((at) => cells[at] ?? '');
  const isClean = (row: Row): boolean =>
    valuesOf(row).some(Boolean) && !valuesOf(row).some(isWord) && !isTitle(row) && !isRule(row);
  const isTitle = ({ cells }: Row): boolean => {
    const filled = cells.filter(Boolean);
    const isWhole = cells.length > numeric.at(-1)! && filled.length > 1;
    return numeric.length > 1 && !isWhole && filled.some(isText);
  };
  const isFlawed = (row: Row): boolean => {
    const values = valuesOf(row).filter(Boolean);
    const words = values.filter(isWord).length;
    return values.length === numeric.length && 2 * words <= values.length && !isRule(row);
  };
  const clean = rows.findIndex(isClean);
  let first = clean < 0 ? rows.length - 1 : clean;
  while (first > 0 && isFlawed(rows[first - 1]!)) first--;
  // Under a header, a row that has only its name is one whose values are missing.
  const header = rows.slice(0, first).findLastIndex((row) => isHeaderShaped(row, numeric));
  const isBlank = (row: Row): boolean => !valuesOf(row).some(Boolean);
  while (header >= 0 && first > header + 1 && isBlank(rows[first - 1]!)) first--;
  return first;
}

/** A line under the header, or a row of units for columns that have none. */
function isRule({ cells }: Row): boolean {
  return cells.some(Boolean) && cells.every((cell) => /^(?:[-=_:+]*|\[-\])$/.test(cell));
}

/** R leaves out the heading of its row names, and pandas leaves it empty. */
function isHeaderShaped(row: Row, numeric: readonly number[]): boolean {
  const { cells } = row;
  const headings = cells.filter(Boolean);
  const mayLackOne = numeric.length > 2 || cells.length === 1 || cells[0] === '';
  return !isRule(row) && headings.length >= Math.max(1, numeric.length - Number(mayLackOne));
}

/** `,0,1,2` from pandas, `"1" "2" "3"` from R, or `10Hz,20Hz`. */
function isHeaderOfNumbers(row: Row, body: readonly Row[]): boolean {
  if (body.length === 0) return false;
  const hasUnits = row.cells.length > 1 && row.cells.every(isText);
  if (hasUnits && body[0]!.cells.every(isNumber)) return true;
  const isQuoted = ({ text }: Row): boolean => /^".*"$/s.test(text.trim());
  if (isQuoted(row) && row.text !== '""' && countsUp(row.cells.filter(Boolean))) {
    if (!body.some(({ text }) => text.trimEnd().endsWith('"'))) return true;
  }
  const firsts = body.map(({ cells }) => cells[0] ?? '');
  if (row.cells[0] !== '' || row.cells.length < 2 || !firsts.every(Boolean)) return false;
  const isPandas = row.cells[1] === '0' && countsUp(row.cells.slice(1));
  const isSquare =
    row.cells.length > 2 && row.cells.slice(1).every((cell, at) => cell === (firsts[at] ?? cell));
  const isIndex = countsUp(firsts) && (firsts[0] === '0' || isSquare);
  return firsts.every(isWord) || isIndex || (isPandas && row.cells.length > 2);
}

function hasRowNames(header: Row | undefined, body: readonly Row[], column: number): boolean {
  const cells = body.map((row) => row.cells[column] ?? '');
  if (cells.some(isWord) && !cells.some(isNumber)) return true;
  const isQuotedAlone = body.every(({ text }) => /^"[^"]*".*[^"]$/s.test(text));
  const isCount = cells[0] === '1' && countsUp(cells);
  if (!header) return isQuotedAlone && isCount;
  const width = body[0]!.cells.length;
  if (header.cells.length === width - 1 && filledWidth(body[0]!) === width) {
    const isProse = header.cells.some(isNumber) || (width === 2 && /\s/.test(header.text.trim()));
    const areWhole = cells.every((cell) => /^\d+$/.test(cell));
    return (isQuotedAlone && areWhole) || (isCount && !isProse);
  }
  return /^(?:|Unnamed: 0|\.\.\.1)$/.test(header.cells[column] ?? '') && header.cells.length > 1;
}
