import { describe, expect, test } from 'vitest';
import { drawPicture } from './draw.ts';

const at = ({ data, width }, x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 4)];
const isInked = (pixels, x, y) => at(pixels, x, y)[3] > 0;

describe('a picture without a page', () => {
  test('a heat map runs from the first colour of viridis to its last, with NaN apart', () => {
    const values = [1, 3, 'NaN', '-Infinity'];
    const pixels = drawPicture({ type: 'f32', shape: [2, 2], values, view: 'heatmap' }, 4, 4);
    expect(at(pixels, 1, 1)).toEqual([0x44, 0x01, 0x54, 255]);
    expect(at(pixels, 2, 0)).toEqual([0xfd, 0xe7, 0x25, 255]);
    expect(at(pixels, 0, 3)).toEqual([255, 0, 255, 255]);
    expect(at(pixels, 3, 3)).toEqual([0, 240, 255, 255]);
  });

  test.each([
    ['u8', [1, 1, 4], [10, 20, 30, 40], [10, 20, 30, 40]],
    ['u8', [1, 1, 3], [10, 20, 30], [10, 20, 30, 255]],
    ['u8', [1, 1, 2], [10, 20], [10, 10, 10, 20]],
    ['u8', [1, 1], [77], [77, 77, 77, 255]],
    ['f32', [1, 1, 3], [1.2, 0.2, -1], [255, 51, 0, 255]],
    ['f32', [1, 1], [200], [200, 200, 200, 255]],
    ['u32', [1, 1], [200], [200, 200, 200, 255]],
    ['u32', [1, 1], [0xff1e140a], [10, 20, 30, 255]],
    ['i32', [1, 1], [0xff1e140a | 0], [10, 20, 30, 255]],
    ['i32', [1, 1], [-1], [255, 255, 255, 255]],
  ])('an image of %s %j', (type, shape, values, pixel) => {
    expect(at(drawPicture({ type, shape, values, view: 'image' }, 1, 1), 0, 0)).toEqual(pixel);
  });

  test('a line is unbroken, and rises where its values do', () => {
    const pixels = drawPicture({ type: 'i64', shape: [3], values: [0n, 1n, 2n] }, 37, 41);
    for (let x = 0; x < 37; x++) expect(isInked(pixels, x, 38 - x)).toBe(true);
    expect(isInked(pixels, 0, 2)).toBe(false);
  });

  test('a histogram has a bar for each value that occurs', () => {
    const values = [0, 0, 0, 0, 2];
    const pixels = drawPicture({ type: 'u8', shape: [5], values, view: 'histogram' }, 30, 20);
    const heights = [4, 14, 24].map(
      (x) => Array.from({ length: 20 }, (_, y) => isInked(pixels, x, y)).filter(Boolean).length,
    );
    expect(heights).toEqual([19, 0, 5]);
  });

  test('points are the first two columns, with y upwards', () => {
    const values = [-1, -1, 9, 9, 1, 1, 9, 9];
    const pixels = drawPicture({ type: 'f32', shape: [2, 4], values, view: 'points' }, 20, 20);
    const corners = [isInked(pixels, 0, 19), isInked(pixels, 19, 0), isInked(pixels, 0, 0)];
    expect(corners).toEqual([true, true, false]);
  });

  test.each(['line', 'histogram', 'heatmap', 'image', 'points'])(
    'a %s has the size asked for, whatever the values',
    (view) => {
      for (const values of [[], [NaN], [5, 5, 5, 5], [-1.7e308, 1.7e308, 5e-324, Infinity]]) {
        for (const shape of [[4], [2, 2], [4, 1], [1, 2, 2]])
          expect(drawPicture({ type: 'f64', shape, values, view }, 7, 5).data).toHaveLength(140);
      }
    },
  );
});
