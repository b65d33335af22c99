import Papa from 'papaparse';
import { isNumber } from './numbers.ts';
import { DataError } from './values.ts';

/** Cuts a table's text into rows of cells. */

export interface Row {
  /** From 1, as an editor or a spreadsheet counts. */
  line: number;
  text: string;
  /** Trimmed, and without their quotes. */
  cells: string[];
  kind: 'cells' | 'empty' | 'comment';
}

/** A space stands for any run of spaces and tabs. On a tie the earlier one wins. */
const SEPARATORS = ['\t', ';', '|', ',', ' '];
/** For a table of one column. No line holds it. */
export const NO_SEPARATOR = '\0';

// Excel's errors start with # too.
const COMMENT = /^\s*(?:#(?!N\/A|[A-Z/0]+[!?]|#+(?:[,;\t]|$))|%|\/\/)/;
const MOST_LINES_IN_A_CELL = 100;
const LINES_SAMPLED = 200;
const CHARACTERS_SAMPLED = 2000;

type Splitter = (text: string) => string[] | undefined;

/** It gives undefined where a quote is still open at the end of the text. */
function splitterFor(separator: string): Splitter {
  if (separator === ' ') {
    return (text) => (text.match(/"[^"]*"(?![^ \t])|[^ \t]+/g) ?? []).map(bare);
  }
  const parser = new Papa.Parser({ delimiter: separator, newline: '\n' });
  const spacedQuote = new RegExp(`(?<=^|\\u{${separator.codePointAt(0)!.toString(16)}}) +"`, 'gu');
  return (text) => {
    if (!text.includes('"')) return text.split(separator).map((cell) => cell.trim());
    const tidy = text.replace(spacedQuote, '"');
    const { data, errors } = parser.parse(
      tidy.endsWith(separator) ? tidy : tidy.trimEnd(),
      0,
      false,
    ) as Papa.ParseResult<string[]>;
    if (errors.some(({ code }) => code === 'InvalidQuotes')) return text.split(separator).map(bare);
    return errors.length > 0 ? undefined : (data[0] ?? []).map(bare);
  };
}

function bare(cell: string): string {
  const text = cell.trim();
  const isQuoted = text.length > 1 && text.startsWith('"') && text.endsWith('"');
  return isQuoted ? text.slice(1, -1).trim() : text;
}

/** The rows after the first `skip` lines. */
export function* rowsOf(table: string, separator: string, skip: number): Generator<Row> {
  const split = splitterFor(separator);
  const endOfLine = (from: number): number => {
    const end = table.indexOf('\n', from);
    return end < 0 ? table.length : end;
  };
  for (let start = 0, line = 1; start < table.length; line++) {
    let end = endOfLine(start);
    let text = table.slice(start, end);
    if (line > skip && COMMENT.test(text)) {
      yield { line, text, cells: split(text.replace(COMMENT, '')) ?? [], kind: 'comment' };
    } else if (line > skip) {
      const first = line;
      const remark = text.includes('"') ? -1 : text.indexOf(' # ');
      let cells = split(remark > 0 && /\d/.test(text[remark - 1]!) ? text.slice(0, remark) : text);
      for (; !cells; line++) {
        if (end === table.length || line - first === MOST_LINES_IN_A_CELL) {
          throw new DataError('a quote is never closed.', { text: `row ${first}`, line: first });
        }
        end = endOfLine(end + 1);
        cells = split((text = table.slice(start, end)));
      }
      // pandas writes a missing value as "" where it is alone in its row.
      const isEmpty = text !== '""' && cells.every((cell) => cell === '');
      yield { line: first, text, cells, kind: isEmpty ? 'empty' : 'cells' };
    }
    start = end + 1;
  }
}

/** Of those that split most rows, the one that leaves the most text in cells that are numbers. */
export function findSeparator(table: string, skip: number, commaIsDecimal: boolean): string {
  const lines = table
    .split('\n', skip + LINES_SAMPLED)
    .slice(skip)
    .map((line) => line.slice(0, CHARACTERS_SAMPLED))
    .filter((line) => /\d|na|inf|true|false/i.test(line) && !COMMENT.test(line));
  const scoreOf = (separator: string): number => {
    const rows = lines.map(splitterFor(separator)).map((cells) => cells ?? []);
    const withNumbers = rows.map((cells) => cells.filter(isNumber));
    // Spaces cut numbers out of titles and headings too.
    const isProse = (numbers: string[], row: number): boolean =>
      separator === ' ' && rows[row]!.length - numbers.length > 1;
    const score = withNumbers
      .filter((numbers, row) => !isProse(numbers, row))
      .flat()
      .reduce((total, cell) => total + cell.length + 1, 0);
    if (separator === NO_SEPARATOR) return score;
    const counted = rows.filter((_, index) => withNumbers[index]!.length > 0);
    const splitRows = counted.filter((cells) => cells.length > 1);
    const margin = 2 * splitRows.length - counted.length - Number(separator === ' ');
    return splitRows.length > 0 && margin >= 0 ? score : -1;
  };
  const mayUseComma = !commaIsDecimal || lines.some((line) => /",|,"/.test(line));
  const candidates = [...SEPARATORS.filter((each) => each !== ',' || mayUseComma), NO_SEPARATOR];
  const scores = candidates.map(scoreOf);
  return candidates[scores.indexOf(Math.max(...scores))]!;
}
