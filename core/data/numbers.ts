import type { Scalar } from '../scalar.ts';

/** Numbers as spreadsheets, R, Python, C and Fortran write them. */

export type DecimalMark = '.' | ',';

const MISSING = /^(?:|na|n\/a|#n\/a|<na>|null|none|\.|\?|[-–—])$/i;
const WORDS: [RegExp, number][] = [
  [/^[+-]?nan(?:\(\w*\))?$/i, NaN],
  [/^\+?(?:inf|infinity|∞)$/i, Infinity],
  [/^-(?:inf|infinity|∞)$/i, -Infinity],
  [/^true$/i, 1],
  [/^false$/i, 0],
];
const LONGEST = 400;

function pattern(mark: string, thousands: string): RegExp {
  // India groups by two, above the first thousand.
  const grouped = `[1-9]\\d{0,2}(?<by>[${thousands}'’_ \u00a0\u2009\u202f])(?:(?:\\d{3}\\k<by>)*|(?:\\d{2}\\k<by>)+)\\d{3}`;
  return new RegExp(
    `^(?<whole>[+-]?(?:${grouped}|\\d+|(?=[${mark}]\\d)))(?:[${mark}](?<fraction>\\d*))?(?:[ed](?<power>[+-]?\\d+))?$`,
    'i',
  );
}

const PATTERNS = { '.': pattern('.', ','), ',': pattern(',', '.') };

export function isMissing(cell: string): boolean {
  return cell.length < 5 && MISSING.test(cell);
}

/** Undefined where a trimmed cell is not a number. Integers past 2^53 are bigints. */
export function parseNumber(cell: string, mark: DecimalMark): Scalar | undefined {
  const isPlain = mark === '.' || !cell.includes('.');
  const quick = isPlain && cell !== '' ? Number(mark === '.' ? cell : cell.replace(',', '.')) : NaN;
  if (Math.abs(quick) <= Number.MAX_SAFE_INTEGER) return quick;
  if (cell.length > LONGEST) return undefined;

  const text = cell.replace(/[−–‐‑]/g, '-').replace(/[＋-９]/g, (wide) => wide.normalize('NFKC'));
  if (/^0x[\da-f]{1,16}$/i.test(text)) return BigInt(text);
  const parts = PATTERNS[mark].exec(text)?.groups;
  if (!parts) return WORDS.find(([word]) => word.test(text))?.[1];
  const { fraction = '', power } = parts;
  const whole = parts.whole!.replace(/[^\d-]/g, '');
  const value = Number(`${whole}.${fraction}e${power ?? 0}`);
  if (!Number.isFinite(value)) return /^-?1e999$/.test(text) ? value : undefined;
  const isInteger = power === undefined && !/[1-9]/.test(fraction);
  return isInteger && !Number.isSafeInteger(value) ? BigInt(whole) : value;
}

export function isNumber(cell: string): boolean {
  return parseNumber(cell, '.') !== undefined || parseNumber(cell, ',') !== undefined;
}

/** What a cell says of the decimal mark: nothing, one of them, or `either`, as 1,234 does. */
export function markOf(cell: string): DecimalMark | 'either' | undefined {
  if (!cell.includes(',') && !cell.includes('.')) return undefined;
  const [point, comma] = [parseNumber(cell, '.'), parseNumber(cell, ',')];
  if (point === undefined) return comma === undefined ? undefined : ',';
  return comma === undefined ? '.' : 'either';
}

const DATE = /^(?:\d{4}(?:[-./]\d\d?){2}|(?:\d\d?[-./]){2}(?:\d\d){1,2})$/;

/** An amount with a unit, or a mistyped number: never a heading or a label. */
export function resemblesNumber(cell: string): boolean {
  return (
    cell.length < 40 &&
    !DATE.test(cell) &&
    /^[-+−(<>~]?\p{Sc}? ?-?[.,]?\d[\d.,'\s]*(?:[%\p{Sc}]|[\p{L}°]{1,3}\d*|-)?\)?$/u.test(cell)
  );
}
