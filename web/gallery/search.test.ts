import { expect, test } from 'vitest';
import { readExamples } from '../../scripts/examples.ts';
import { searchGallery } from './search.ts';

const EXAMPLES = readExamples();
const matches = (search, language = 'cuda') =>
  searchGallery(EXAMPLES, search, language).flatMap(([, shelf]) => shelf);
const files = (search, language?) => matches(search, language).map(({ example }) => example.file);

test('with no search, each example is under its level, in another language if it must be', () => {
  const shelves = searchGallery(EXAMPLES, '  ', 'wgsl');
  expect(shelves[0][0]).toBe('First steps');
  expect(files('', 'wgsl').filter((file) => !file.endsWith('.wgsl'))).toEqual(['tensor-cores.cu']);
  expect(files('')).toHaveLength(new Set(EXAMPLES.map(({ name }) => name)).size);
});

test.each([
  ['SOBEL', ['sobel.cu']],
  ['naive matmul', ['matmul-naive.cu']],
  ['matmul', ['matmul.cu', 'matmul-naive.cu', 'tensor-cores.cu']],
  ['n-body', ['nbody.cu']],
  ['bank conflict', ['transpose.cu']],
  ['life.wgsl', ['life.wgsl']],
  ['no such (thing', []],
])('%s finds %s', (search, found) => {
  expect(files(search)).toEqual(found);
});

test('titles come before descriptions, and those before code', () => {
  const found = files('sum');
  expect(found[0]).toBe('reduce.cu');
  expect(found.indexOf('scan.cu')).toBeLessThan(found.indexOf('distance.cu'));
});

test('a name in the code finds the version that has it, and is shown', () => {
  expect(matches('shfl', 'opencl')).toMatchObject([
    { example: { file: 'warp-reduce.cu' }, identifiers: ['__shfl_down_sync'] },
  ]);
});
