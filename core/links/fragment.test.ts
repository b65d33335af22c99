import { readFileSync } from 'node:fs';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeFragment, encodeFragment } from './fragment.ts';
import { LinkError, readId } from './link.ts';

const PLAYGROUND = {
  files: [{ name: 'k.cu', text: '__global__ void k() {} // größer 🙂' }],
  title: 'k',
};
const WHOLE = encodeFragment(PLAYGROUND).slice(2);

function problemOf(action) {
  try {
    action();
  } catch (error) {
    expect(error).toBeInstanceOf(LinkError);
    return error.problem;
  }
}

function fragmentOf(bytes) {
  const data = deflateRawSync(bytes).toString('base64url');
  const check = [...data].reduce(
    (hash, c) => ((hash ^ BigInt(c.charCodeAt(0))) * 16777619n) % 2n ** 32n,
    2166136261n,
  );
  return `1.${data.length}.${check.toString(36)}.${data}`;
}

test('any text comes back, and zlib reads what was written', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.jsonValue({ maxDepth: 3 }), (text, launch) => {
      const playground = JSON.parse(
        JSON.stringify({ files: [{ name: 'a.cl', text }], launch, notes: text }),
      );
      const fragment = encodeFragment(playground);
      expect(fragment).toMatch(/^k=[\w.-]+$/);
      expect(decodeFragment(fragment.slice(2))).toEqual(playground);
      expect(JSON.parse(inflateRawSync(Buffer.from(fragment.split('.')[3], 'base64url')))).toEqual(
        playground,
      );
    }),
  );
});

test('a link of version 1 opens', () => {
  const { fragment, playground } = JSON.parse(
    readFileSync(new URL('../../e2e/fixtures/fragment-v1.json', import.meta.url), 'utf8'),
  );
  expect(decodeFragment(fragment)).toEqual(playground);
});

test("a sentence's punctuation does no harm", () => {
  expect(decodeFragment(`${WHOLE}).`)).toEqual(PLAYGROUND);
  expect(readId('0123456789AB).')).toBe('0123456789ab');
});

test('a link cut anywhere is called truncated', () => {
  for (let length = 0; length < WHOLE.length; length++)
    expect(problemOf(() => decodeFragment(WHOLE.slice(0, length)))).toBe('truncated');
  expect(problemOf(() => readId('0123456789a'))).toBe('truncated');
});

test('a changed character never opens as something else', () => {
  const start = WHOLE.lastIndexOf('.') + 1;
  for (let at = start; at < WHOLE.length; at++) {
    const changed = WHOLE.slice(0, at) + (WHOLE[at] === 'A' ? 'B' : 'A') + WHOLE.slice(at + 1);
    expect(problemOf(() => decodeFragment(changed))).toBe('damaged');
  }
});

test.each([
  ['newer', '2.whatever comes next'],
  ['too-large', fragmentOf(Buffer.alloc(64 << 20))],
  ['damaged', fragmentOf('not JSON')],
  ['damaged', fragmentOf('{"files":[{"name":"../a.cu","text":""}]}')],
  [
    'damaged',
    fragmentOf(
      `{"files":[{"name":"a.cu","text":""}],"launch":${'['.repeat(9999)}${']'.repeat(9999)}}`,
    ),
  ],
])('%s (%#)', (problem, fragment) => {
  expect(problemOf(() => decodeFragment(fragment))).toBe(problem);
});

test('what could not be opened is not made', () => {
  const files = [{ name: 'a.cu', text: ' '.repeat(5 << 20) }];
  expect(problemOf(() => encodeFragment({ files }))).toBe('too-large');
});
