import { expect, test } from 'vitest';
import { asCsv, asNpy } from './export.ts';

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
