import fc from 'fast-check';
import { expect } from 'vitest';
import { RunFailure } from '../../core/diagnostics.ts';

const SCALE = process.env.LANEWISE_THOROUGH ? 20 : 1;
export const FUZZ_TIMEOUT = { timeout: 240_000 * SCALE };

/** No speed target: these only tell a small input that runs away from one that does not. */
const RUNAWAY = { processorMs: 3000, bytes: 512 * 1024 ** 2 };
/** So many copies of a piece overflow a recursion or a spread, and make quadratic work run away. */
export const COPIES = 130_000;

const LEAKED =
  /\bundefined\b(?! behaviou?r)|\[object |Cannot (?:read|set|convert|mix|destructure)|is not (?:a function|iterable)|call stack|Invalid (?:typed )?array length|Invalid string length|outside the bounds|(?:Type|Range)Error/;

export function requireClear(message: string): void {
  expect(message).toMatch(/\w \w/);
  if (LEAKED.test(message)) throw new Error(`unclear: ${message.slice(0, 200)}`);
}

/** Gives the outcome of a run or a `RunFailure` whose errors are clear. Anything else is thrown. */
export function outcomeOf(ending) {
  if (ending instanceof Error && !(ending instanceof RunFailure)) throw ending;
  const errors = ending.diagnostics.filter(({ severity }) => severity === 'error');
  if (ending.outcome === 'host-error') throw new Error(`internal: ${errors[0].message}`);
  if (ending.outcome !== 'ok') expect(errors).not.toEqual([]);
  for (const { message } of errors) requireClear(message);
  return ending.outcome;
}

export async function withoutRunaway(name: string, work) {
  const [time, bytes] = [process.cpuUsage(), process.memoryUsage.rss()];
  const answer = await work();
  const { user, system } = process.cpuUsage(time);
  if (user + system > RUNAWAY.processorMs * 1000) throw new Error(`${name} ran away`);
  if (process.memoryUsage.rss() - bytes > RUNAWAY.bytes)
    throw new Error(`${name} took too much memory`);
  return answer;
}

/**
 * `attempt` throws for a fault, and gives 'ok' for an input that was taken, or else a word for its
 * refusal. Both must happen. Each kind of fault is listed once, with the first input that shows it.
 */
export async function fuzz(inputs, quickCount: number, attempt): Promise<void> {
  const [faults, answers] = [new Map(), new Set()];
  let index = 0;
  const tryOne = async (input): Promise<void> => {
    try {
      const answer = await withoutRunaway(`input ${index}`, () => attempt(input));
      answers.add(answer === 'ok' ? 'taken' : 'refused');
    } catch (error) {
      const fault = error.stack.split('\n', 3).join(' ').slice(0, 400);
      const kind = fault.replace(/(?<!input \d*)\d+/g, '');
      if (!faults.has(kind)) faults.set(kind, `${fault} FROM ${summarise(input)}`);
    }
    index++;
  };
  await fc.assert(fc.asyncProperty(fc.noBias(fc.noShrink(inputs)), tryOne), {
    numRuns: quickCount * SCALE,
  });
  expect([...faults.values()].join('\n\n')).toBe('');
  expect([...answers].sort()).toEqual(['refused', 'taken']);
}

function summarise(input): string {
  const cut = (_, value) => (value?.length > 80 ? `${value.slice(0, 80)}…` : value);
  return JSON.stringify(input.changes ?? input, cut).slice(0, 700);
}

const TOKEN = /\s+|[\w%$]+|\.\w+|[^]/g;
const index = fc.nat(2 ** 30);

export const EDGES = [
  ...[0, -1, 1, 2, 3, 0.5, 255, 65_536],
  ...[2 ** 31 - 1, 2 ** 31, 2 ** 32, 2 ** 40, 2 ** 53, 2 ** 63, 1e308],
];
const ODD_WORDS = ['', 'constructor', '__proto__', 'toString', 'é', '\0', '\ud800', '\n', '"'];
const BRACKETS = [...'()[]{}<>'];

/** A sample with a few of its tokens changed, dropped or repeated. Gives `{ text, changes }`. */
export function damagedText(samples: string[], words: string[] = []) {
  const known = [...EDGES.map(String), '18446744073709551615', ...ODD_WORDS, ...BRACKETS, ...words];
  const tokenised = samples.map((text) => text.match(TOKEN)!);
  const change = fc.record({
    at: index,
    other: index,
    word: fc.constantFrom(...known),
    how: fc.oneof(
      { weight: 12, arbitrary: fc.constantFrom('alike', 'alike', 'word', 'number', 'add', 'cut') },
      { weight: 1, arbitrary: fc.constantFrom('repeat', 'repeat word', 'end') },
    ),
  });
  const shapeOf = (token) => token[0].replace(/\d/, '0').replace(/[a-z]/i, 'a');
  const edits = fc.array(change, { minLength: 1, maxLength: 3 });
  return fc.tuple(fc.nat(samples.length - 1), edits).map(([sample, wanted]) => {
    const whole = tokenised[sample];
    const tokens = [...whole];
    const changes = wanted.map(({ at: drawn, other, word, how }) => {
      let at = drawn % whole.length;
      if (how === 'number')
        at = Math.max(
          0,
          whole.findIndex((token, place) => place >= at && /^\d/.test(token)),
        );
      const piece = whole.slice(at, at + 1 + (other % 6)).join('');
      const copies = (text) => text.repeat(COPIES / Math.ceil(text.length / 4 || 1));
      if (how === 'alike') {
        const alike = whole.filter((token) => shapeOf(token) === shapeOf(whole[at]));
        tokens[at] = alike[other % alike.length];
      } else if (how === 'number') tokens[at] = known[other % (EDGES.length + 1)];
      else if (how === 'word') tokens[at] = word;
      else if (how === 'add') tokens[at] += word;
      else if (how === 'repeat') tokens[at] = copies(piece) + whole[at];
      else if (how === 'repeat word') tokens[at] += copies(word);
      else tokens.fill('', at, how === 'end' ? undefined : at + 1 + (other % 6));
      const before = whole.slice(Math.max(0, at - 6), at).join('');
      return { sample, how, before, was: piece, now: tokens[at] };
    });
    return { text: tokens.join(''), changes };
  });
}

/** Changes of single bytes, and of whole fields to their extremes. The length stays. */
export const byteChanges = fc.array(
  fc.record({
    at: index,
    bytes: fc.oneof(
      fc.array(fc.nat(255), { minLength: 1, maxLength: 2 }),
      fc.array(fc.constantFrom(0, 1, 0x7f, 0x80, 0xff), { minLength: 1, maxLength: 4 }),
    ),
  }),
  { minLength: 1, maxLength: 3 },
);

export function withChanges(sample: Uint8Array, changes): Uint8Array {
  const changed = Uint8Array.from(sample);
  for (const { at, bytes } of changes)
    bytes.forEach((byte, offset) => (changed[(at + offset) % changed.length] = byte));
  return changed;
}

function pathsIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  return [path, ...Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key]))];
}

/** A sample with a few of its values replaced, dropped or moved. Gives `{ sample, value, changes }`. */
export function damagedJson(samples: unknown[], words: string[] = []) {
  const valueAt = (root, path) => path.reduce((inner, key) => inner?.[key], root);
  const places = samples.map((sample) => pathsIn(sample).slice(1));
  const parts = samples.flatMap((sample, at) =>
    places[at].map((path) => [path.at(-1), valueAt(sample, path)]),
  );
  const texts = parts.map(([, part]) => part).filter((part) => typeof part === 'string' && part);
  const part = fc.nat(parts.length - 1).map((at) => parts[at]);
  const change = fc.tuple(
    index,
    fc.oneof(
      fc.record({ put: fc.constantFrom(...EDGES) }),
      fc.record({ put: fc.constantFrom(...ODD_WORDS, ...words, null, true, [], {}, undefined) }),
      fc.record({ put: fc.jsonValue({ maxDepth: 2 }) }),
      fc.record({ put: damagedText(texts, words).map(({ text }) => text) }),
      part.map(([, put]) => ({ put })),
      part.map(([key, put]) => ({ key, put })),
      fc.record({ rename: fc.constantFrom(...ODD_WORDS, ...words) }),
      fc.record({ alike: index }),
    ),
  );
  const edits = fc.array(change, { minLength: 1, maxLength: 2 });
  return fc.tuple(fc.nat(samples.length - 1), edits).map(([sample, wanted]) => {
    const value = structuredClone(samples[sample]);
    const changes = wanted.map(([at, { put, key, rename, alike }]) => {
      const path = places[sample][at % places[sample].length];
      const [holder, own] = [valueAt(value, path.slice(0, -1)), path.at(-1)];
      if (typeof holder !== 'object' || holder === null) return undefined;
      if (alike !== undefined) {
        const namesakes = parts.filter(([name]) => name === own);
        put = namesakes[alike % namesakes.length][1];
      }
      if (rename !== undefined) [put, holder[own]] = [holder[own], undefined];
      const name = Array.isArray(holder) ? own : (rename ?? key ?? own);
      const field = { value: structuredClone(put), enumerable: true, writable: true };
      Object.defineProperty(holder, name, { ...field, configurable: true });
      return { sample, at: path.slice(0, -1).concat(name).join('.'), put };
    });
    return { sample, value: JSON.parse(JSON.stringify(value)), changes };
  });
}
