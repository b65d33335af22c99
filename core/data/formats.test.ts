import { crc32, deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../limits.ts';
import { FIXTURES, fromBase64, read } from './testing/read.ts';

describe('.npy', () => {
  test.each(FIXTURES.arrays)('$name in each order and version', ({ type, files, bytes }) => {
    for (const file of files) {
      const result = read('a.npy', fromBase64(file), { type });
      expect(result).toMatchObject({ shape: [2, 3, 2], bytes: fromBase64(bytes) });
    }
  });

  test('a scalar, and fields of a structured array', () => {
    expect(read('a.npy', fromBase64(FIXTURES.npy.scalar), { type: 'f16' }).values).toEqual([2.5]);
    const columns = ['mass', 'id', 'pos[2]'];
    const { values } = read('a.npy', fromBase64(FIXTURES.npy.structured), { columns });
    expect(values).toEqual([0.5, 7, 3, 0.25, -8, 6]);
  });

  const whole = fromBase64(FIXTURES.arrays.find(({ name }) => name === 'f8').files[0]);
  const claiming = (shape) =>
    Buffer.from(
      Buffer.from(whole)
        .toString('latin1')
        .replace('(2, 3, 2), }         ', `${shape}}`.padEnd(21)),
      'latin1',
    );
  test.each([
    [fromBase64(FIXTURES.npy.object), /Python objects/],
    [fromBase64(FIXTURES.npy.complex), /complex numbers.*np.stack/],
    [fromBase64(FIXTURES.npy.text), /holds text/],
    [fromBase64(FIXTURES.npy.empty), /empty: its shape is \[0, 3\]/],
    [whole.subarray(0, -1), /cut short.*needs 96 bytes, and it has 95/],
    [whole.subarray(0, 40), /cut short inside its header/],
    [claiming('(99999999, 99999999)'), /cut short/],
    [whole.with(6, 4), /version 4/],
    [Buffer.from('1,2'), /does not start as a NumPy file/],
  ])('refusal %#', (file, message) => expect(read('a.npy', file).error).toMatch(message));

  test('a value that does not fit is named by its element', () => {
    expect(read('a.npy', whole, { type: 'i32' }).error).toMatch(/element \[0\]\[0\]\[0\]: .*whole/);
  });
});

describe('JSON', () => {
  test.each([
    ['[[1, 2], [3, 4], [5, 6]]', {}, [3, 2], [1, 2, 3, 4, 5, 6]],
    ['[NaN, -Infinity, "Infinity", null, true]', {}, [5], [NaN, -Infinity, Infinity, NaN, 1]],
    [
      '[9007199254740993, "-9007199254740995"]',
      { type: 'i64' },
      [2],
      [2n ** 53n + 1n, -(2n ** 53n) - 3n],
    ],
    ['[0.12345678901234567890]', {}, [1], [0.12345678901234568]],
    ['[{"x": 1, "y": 2}, {"y": 4, "x": 3}]', {}, [2, 2], [1, 2, 3, 4]],
    ['{"x": [1, 3], "name": ["a", "b"]}', { columns: ['x'] }, [2], [1, 3]],
    ['{"type": "f32", "shape": [1, 2], "values": [1, "NaN"]}', {}, [1, 2], [1, NaN]],
  ])('%s', (text, spec, shape, values) => {
    expect(read('a.json', text, spec)).toMatchObject({ shape, values });
  });

  test.each([
    ['[[1, 2], [3]]', /row 2, element \[1\]: it has 1 item, but the first has 2/],
    ['[[1, 2], [3, [4]]]', /row 2, column 2 .*an array stands where a number should/],
    ['[1, "two"]', /element \[1\]: "two"/],
    ['[{"x": 1}, {"y": 1}]', /row 2, column "x": it is absent/],
    ['[1,\n2,\n]', /line 3: it is not valid JSON/],
    ['['.repeat(1e5) + ']'.repeat(1e5), /nest more than 16/],
    ['['.repeat(1e5), /not valid JSON/],
    ['[]', /empty/],
    ['3', /must hold an array/],
  ])('refusal %#', (text, message) => expect(read('a.json', text).error).toMatch(message));
});

test("raw bytes are little-endian values of the buffer's type", () => {
  const bytes = Uint8Array.of(1, 0, 0xfe, 0xff);
  expect(read('a.bin', bytes, { type: 'i16' }).values).toEqual([1, -2]);
  expect(read('a.dat', bytes, { type: 'i16' }).notes).toMatch(/raw bytes/);
  expect(read('a.txt', 'AB', { type: 'u8', raw: true }).values).toEqual([65, 66]);
  expect(read('a.bin', bytes).error).toMatch(/4 bytes are not a whole number of f64/);
});

function png(width, height, pixels, { bits = 8, colourType = 6 } = {}) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const frame = Buffer.alloc(body.length + 8);
    frame.writeUInt32BE(data.length);
    frame.set(body, 4);
    frame.writeUInt32BE(crc32(body), body.length + 4);
    return frame;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, bits, colourType, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(Buffer.from(pixels))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

describe('images', () => {
  test.each(FIXTURES.images)("a PNG of $name has ImageMagick's pixels", ({ files, rgba16 }) => {
    for (const file of files) {
      const result = read('a.png', fromBase64(file), { type: 'u16' });
      expect(result).toMatchObject({ shape: [5, 9, 4], bytes: fromBase64(rgba16) });
    }
  });

  test.each(FIXTURES.photos)("a JPEG ($name) has ImageMagick's pixels", ({ file, shape, rgba }) => {
    const result = read('a.jpg', fromBase64(file), { type: 'u8' });
    expect(result.shape).toEqual(shape);
    const errors = [...fromBase64(rgba)].map((value, at) => Math.abs(value - result.values[at]));
    expect(Math.max(...errors)).toBeLessThanOrEqual(4);
  });

  const redAndGrey = png(2, 1, [0, 255, 0, 0, 255, 51, 51, 51, 102]);
  test.each([
    ['u8', undefined, [255, 0, 0, 255, 51, 51, 51, 102]],
    ['u8', ['rows(a)', 'cols(a)'], [76, 51]],
    ['i32', [1, 2, 3], [255, 0, 0, 51, 51, 51]],
    ['f64', undefined, [1, 0, 0, 1, 0.2, 0.2, 0.2, 0.4]],
    ['u32', undefined, [0xff0000ff, 0x66333333]],
    ['u32', [1, 2, 1], [76, 51]],
  ])('as %s with the shape %j', (type, shape, values) => {
    expect(read('a.png', redAndGrey, { type, shape }).values).toEqual(values);
  });

  test('one that does not fit, or is damaged, says so', () => {
    expect(read('a.png', redAndGrey, { shape: [2, 1] }).error).toMatch(/2 pixels wide and 1 high/);
    expect(read('a.png', redAndGrey.subarray(0, 50)).error).toMatch(/cut short/);
    expect(read('a.png', redAndGrey.with(44, 1)).error).toMatch(/checksum/);
    expect(read('a.png', png(2, 2, [0, 1])).error).toMatch(/too few pixels/);
    expect(read('a.jpg', fromBase64(FIXTURES.photos[3].file).subarray(0, -30)).error).toMatch(
      /cut short/,
    );
    expect(read('a.gif', 'GIF89a').error).toMatch(/Save it as a PNG/);
  });

  test('one that unpacks past the limit is refused by its header', () => {
    const photo = Buffer.from(fromBase64(FIXTURES.photos[3].file));
    photo.fill(
      0xea,
      photo.indexOf(Buffer.of(0xff, 0xc0)) + 5,
      photo.indexOf(Buffer.of(0xff, 0xc0)) + 9,
    );
    for (const file of [png(100_000, 100_000, [0]), photo]) {
      const error = expect.stringMatching(/pixels, which unpack to .* 128 MiB \(--max-data\)/);
      expect(read('a.png', file)).toEqual({ outcome: 'limit', error });
    }
    const limited = (dataBytes) => read('a.png', redAndGrey, {}, { ...DEFAULT_LIMITS, dataBytes });
    expect([limited(8).outcome, limited(7).outcome]).toEqual([undefined, 'limit']);
  });

  test('what follows the last pixel is not unpacked', () => {
    const bomb = png(1, 1, Buffer.alloc(64 << 20).fill(9, 1, 5));
    expect(read('a.png', bomb, { type: 'u8' }).values).toEqual([9, 9, 9, 9]);
  });
});

describe('a damaged file is read or refused, and never crashes its reader', () => {
  const limits = { ...DEFAULT_LIMITS, dataBytes: 1 << 20 };
  const check = (name, file) => {
    const { error, shape, values } = read(name, file, { type: 'f32' }, limits);
    if (error) expect(error).toContain(name);
    else expect(values).toHaveLength(shape.reduce((a, b) => a * b));
  };
  const texts = (list) => list.map((text) => Buffer.from(text));
  const marks = fc.constantFrom(...Buffer.from(',;"\n\t #.-e09[]{}():\0\xff', 'latin1'));
  const edits = fc.array(
    fc.tuple(fc.nat(2000), fc.nat(3), fc.array(fc.oneof(marks, fc.nat(255)), { maxLength: 3 })),
    { minLength: 1, maxLength: 4 },
  );

  test.each([
    ['a.csv', texts(Object.values(FIXTURES.tables))],
    ['a.json', texts(['[[1, 2.5], [NaN, 4]]', '[{"x": 1}, {"x": "2"}]', '{"a": [1], "b": [2]}'])],
    [
      'a.npy',
      [...FIXTURES.arrays.flatMap(({ files }) => files), ...Object.values(FIXTURES.npy)].map(
        fromBase64,
      ),
    ],
    ['a.png', FIXTURES.images.flatMap(({ files }) => files).map(fromBase64)],
    ['a.jpg', FIXTURES.photos.map(({ file }) => fromBase64(file))],
  ])('%s', (name, files) => {
    const property = fc.property(fc.constantFrom(...files), edits, (file, changes) => {
      const bytes = [...file];
      for (const [at, removed, added] of changes)
        bytes.splice(at % bytes.length, removed, ...added);
      check(name, Uint8Array.from(bytes));
    });
    fc.assert(property, { numRuns: 500 });
  });

  test('a PNG whose checksums are right', () => {
    const side = fc.nat(5);
    const kind = fc.record({ bits: fc.constantFrom(1, 2, 3, 4, 8, 16), colourType: fc.nat(7) });
    const pixels = fc.array(fc.nat(5), { maxLength: 200, size: 'max' });
    const property = fc.property(side, side, pixels, kind, (...parts) =>
      check('a.png', png(...parts)),
    );
    fc.assert(property, { numRuns: 500 });
  });
});
