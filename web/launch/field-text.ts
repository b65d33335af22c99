import type { ArgumentValue, Quantity } from '../../core/launch/schema.ts';
import { isRecord } from '../../core/validation.ts';

/** A launch's values as they are typed in the form: JSON without the quotes. */

export function toQuantity(text: string): Quantity {
  const trimmed = text.trim();
  // Past 15 digits a number would be rounded, and a string is not.
  const isNumber = /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:e[+-]?\d{1,2})?$/i.test(trimmed);
  return isNumber ? Number(trimmed) : trimmed;
}

export function toOptional(text: string): Quantity | undefined {
  return text.trim() === '' ? undefined : toQuantity(text);
}

/** Splits at commas, but not at those inside brackets. */
function splitList(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    if ('([{'.includes(character)) depth++;
    if (')]}'.includes(character)) depth--;
    if (character === ',' && depth === 0) parts.push('');
    else parts.push(parts.pop()! + character);
  }
  return parts.filter((part) => part.trim() !== '');
}

/** Sizes past `most` stay in the last one, where the run will point them out. */
export function toSizes(text: string, most = 3): Quantity[] | undefined {
  const parts = splitList(text.replace(/^\s*\[(.*)\]\s*$/, '$1'));
  if (parts.length > most) parts.splice(most - 1, Infinity, parts.slice(most - 1).join(','));
  return parts.length > 0 ? parts.map(toQuantity) : undefined;
}

export function fromSizes(sizes: readonly Quantity[] | undefined): string {
  return sizes?.join(', ') ?? '';
}

export function toValues(text: string): Quantity | Quantity[] | undefined {
  const listed = /^\s*\[(.*)\]\s*$/.exec(text)?.[1];
  return listed === undefined
    ? toOptional(text)
    : splitList(listed).flatMap((item) => toValues(item) ?? []);
}

const WORDS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const DEEPEST_ARGUMENT = 16;

export function toArgument(text: string, depth = 0): ArgumentValue {
  const trimmed = text.trim();
  const inner = depth < DEEPEST_ARGUMENT ? /^(?:\[.*\]|\{.*\})$/.exec(trimmed)?.[0] : undefined;
  const items = splitList(inner?.slice(1, -1) ?? '');
  if (inner?.startsWith('[')) return items.map((item) => toArgument(item, depth + 1));
  const members = items.map((item) => /^\s*"?(\w+)"?\s*:(.*)$/.exec(item));
  if (inner && members.every((member) => member !== null)) {
    return Object.fromEntries(
      members.map(([, name = '', value = '']) => [name, toArgument(value, depth + 1)]),
    );
  }
  const word = WORDS.get(trimmed);
  return word === undefined ? toQuantity(trimmed.replace(/^"(.*)"$/, '$1')) : word;
}

export function fromValue(value: ArgumentValue | undefined): string {
  if (value === undefined) return '';
  if (Array.isArray(value)) return `[${value.map(fromValue).join(', ')}]`;
  if (!isRecord(value)) return String(value);
  return `{ ${Object.entries(value)
    .map(([name, inner]) => `${name}: ${fromValue(inner)}`)
    .join(', ')} }`;
}

export function toSwaps(text: string): [string, string][] | undefined {
  const pairs = splitList(text).map((pair): [string, string] => {
    const [one = '', ...rest] = pair.split(/[^\p{L}\p{N}_]+/u).filter(Boolean);
    return [one, rest.join(' ')];
  });
  return pairs.length > 0 ? pairs : undefined;
}

export function fromSwaps(swaps: readonly [string, string][] | undefined): string {
  return swaps?.map((pair) => pair.join(' ').trim()).join(', ') ?? '';
}
