import { expect, test } from 'vitest';
import { fileNameProblem } from '../playground.ts';
import { decodeText } from './decode.ts';
import { rootSources } from './includes.ts';
import { hasHostMain, languageOfText } from './language.ts';
import { describeLookalikes, withPlainCharacters } from './typography.ts';

const TEXT = '// größer\nint x;\n';
const wide = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8 with a mark and CRLF', Buffer.from(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`)],
  ['CR alone', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['Latin-1', Buffer.from(TEXT, 'latin1')],
  ['UTF-16LE', wide(`\uFEFF${TEXT}`)],
  ['UTF-16BE', wide(`\uFEFF${TEXT}`).swap16()],
  ['UTF-16LE with no mark', wide(TEXT)],
  ['UTF-16BE with no mark', wide(TEXT).swap16()],
])('%s is read', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test("Windows's curly quotes are seen for what they are", () => {
  const text = decodeText(Buffer.from('x;\nf(\x93a\x94);', 'latin1'));
  expect(describeLookalikes({ name: 'k.cl', text }, 'error')).toMatchObject([
    { line: 2, column: 3 },
    { line: 2, column: 5 },
  ]);
});

test('pasted characters are replaced in code, and left in comments and strings', () => {
  expect(withPlainCharacters('a\u00a0≤\u200bb—; "–" /* ‘ */')).toBe('a <=b--; "–" /* ‘ */');
});

test.each(['../a.h', 'a/../b.h', '/a.h', 'a//b.h', './a.h', 'a\\b.h', 'a".h', 'a\n.h', ''])(
  '%j cannot name a file',
  (name) => {
    expect(fileNameProblem(name)).toBeTypeOf('string');
  },
);

test('a string that is never closed hides nothing, however long it is', () => {
  expect(withPlainCharacters(`"${'\\"'.repeat(500_000)}”`).at(-1)).toBe('"');
});

test('a source that another includes is not compiled twice', () => {
  const files = [
    { name: 'main.cu', text: '#include "lib/part.cu"\n// #include "more.cu"' },
    ...['lib/part.cu', 'more.cu', 'plain.h'].map((name) => ({ name, text: '' })),
  ];
  expect(rootSources(files).map(({ name }) => name)).toEqual(['main.cu', 'more.cu']);
});

test('comments decide neither the language nor whether there is a main', () => {
  const text = '// __global__ int main()\nkernel void k() {}';
  expect([languageOfText(text), hasHostMain({ name: 'k.cl', text })]).toEqual(['opencl', false]);
  expect(hasHostMain({ name: 'k.cu', text: 'int main(void) {}' })).toBe(true);
});
