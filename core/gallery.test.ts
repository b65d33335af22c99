import { expect, test } from 'vitest';
import { readGallery } from './gallery.ts';

const launch = { buffers: { a: { file: 'a.csv' }, b: { file: 'a.csv' } }, steps: [] };
const FOLDER = {
  'gallery.json': '{ "Easy": { "twice": ["maths"] } }',
  'twice.launch.json': JSON.stringify(launch),
  'twice.cl': '// Twice: it doubles: that is all.\nkernel void k() {}',
  'a.csv': '1',
};
const read = (folder) =>
  readGallery(Object.entries(folder).flatMap(([name, text]) => (text ? [{ name, text }] : [])));

test('an example is a playground with its launch and its data', () => {
  expect(read(FOLDER)).toMatchObject([
    {
      file: 'twice.cl',
      language: 'opencl',
      level: 'Easy',
      title: 'Twice',
      about: 'it doubles: that is all',
      playground: { launch, files: [{ name: 'twice.cl' }, { name: 'a.csv', text: '1' }] },
    },
  ]);
});

test.each([
  ['a.csv', '', 'needs a file called a.csv'],
  ['twice.launch.json', '', 'needs a file called twice.launch.json'],
  ['twice.cl', '', 'twice has no source'],
  ['twice.cl', 'kernel void k() {}', 'twice.cl must start with'],
])('a fault in %s is named', (name, text, message) => {
  expect(() => read({ ...FOLDER, [name]: text })).toThrow(message);
});
