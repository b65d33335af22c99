import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { read } from './data/testing/read.ts';
import { asCsv, asNpy, asPng, pngNote, structsAsCsv } from './export.ts';

test('a .npy file has the bytes that the format lays down', () => {
  const bytes = new Uint8Array(Int16Array.of(1, -2, 3).buffer);
  const file = Buffer.concat([...asNpy({ name: 'a', type: 'i16', shape: [3], bytes })]);
  const header = "{'descr': '<i2', 'fortran_order': False, 'shape': (3,), }".padEnd(117);
  expect(file.toString('latin1')).toBe(
    `\x93NUMPY\x01\x00\x76\x00${header}\n\x01\x00\xfe\xff\x03\x00`,
  );
});

test('CSV has the shortest text that reads back as the same float', () => {
  const bytes = new Uint8Array(Float32Array.of(0.1, 1 / 3, NaN, 1e20).buffer);
  const text = [...asCsv({ name: 'a', type: 'f32', shape: [2, 2], bytes })].join('');
  expect(text).toBe('0.1,0.33333334\nNaN,100000000000000000000\n');
});

test('no CSV cell is a formula, and each reads back', () => {
  const bytes = new Uint8Array(Float64Array.of(-Infinity, Infinity, -1.5e-9).buffer);
  const structs = { shape: [3], fields: [{ name: '=A1,"x"', type: 'f64', shape: [3], bytes }] };
  const text = [...structsAsCsv(structs)].join('');
  expect(text).toBe(`"'=A1,""x"""\n-1e999\nInfinity\n-1.5e-9\n`);
  expect(read('a.csv', text).bytes).toEqual(bytes);
});

test.each([
  ['u8', [1, 2], Uint8Array.of(3, 250), 1, [3, 250], undefined],
  ['u16', [1, 2], Uint16Array.of(3, 60_000), 1, [3, 60_000], undefined],
  ['f32', [1, 1, 3], Float32Array.of(0.2, 1.0001, NaN), 3, [51, 255, 0], undefined],
  ['f32', [1, 1, 3], Float32Array.of(0.2, 2, -1), 3, [51, 255, 0], /clipped/],
  ['f32', [1, 3], Float32Array.of(-1, 0, 4), 1, [0, 51, 255], /from -1 to 4/],
  ['u32', [1, 1], Uint32Array.of(0xff030201), 4, [1, 2, 3, 255], undefined],
  ['u32', [1, 2], Uint32Array.of(0, 1000), 1, [0, 255], /black to white/],
])('%s of the shape %j as a PNG', (type, shape, values, channels, samples, note) => {
  const buffer = { name: 'a', type, shape, bytes: new Uint8Array(values.buffer) };
  const image = decode(Buffer.concat([...asPng(buffer)]));
  expect([image.channels, [...image.data]]).toEqual([channels, samples]);
  expect(pngNote(buffer)).toEqual(note && expect.stringMatching(note));
});
