import { expect, test } from 'vitest';
import { FrameReader } from './frame-reader.ts';

function lengthsRead(length) {
  const bytes = Buffer.alloc(4 + length);
  bytes.writeUInt32LE(length);
  return [...new FrameReader(100).add(bytes)].map((frame) => frame.length);
}

test('a frame has from 4 bytes to the largest', () => {
  expect([4, 100].flatMap(lengthsRead)).toEqual([4, 100]);
  for (const length of [3, 101]) expect(() => lengthsRead(length)).toThrow('impossible length');
});
