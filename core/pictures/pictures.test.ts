import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { colourScale, likeliestScale, ODD_COLOURS, SCALES, WRONG_COLOUR } from './colours.ts';
import { envelopeOf } from './envelope.ts';
import { binsFor, histogramOf } from './histogram.ts';
import { defaultView, indexIn, placeIn, planeOf, stackOf } from './layout.ts';
import { NO_EXTENT, numbersOf, survey, wholeSeries } from './numbers.ts';
import { rasterize, wholeRegion } from './raster.ts';
import { boundsAround, bulkOf, pointNear, scatter } from './scatter.ts';
import { studyOf } from './study.ts';
import { padded, ticksOf } from './ticks.ts';
import { along, panned, spansOf, WHOLE, zoomed } from './viewport.ts';
import { finish } from './work.ts';

const bytesOf = (array) => new Uint8Array(array.buffer);
const pixelAt = ({ data, width }, x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 3)];
const anyValues = fc.array(fc.double(), { minLength: 1, maxLength: 200 });
const extent = (min, max) => ({ ...NO_EXTENT, min, max });

test.each([
  ['f16', Uint16Array.of(0x3c00, 0xc100, 0x7c00, 1), [1, -2.5, Infinity, 2 ** -24]],
  ['i64', BigInt64Array.of(-1n, -(2n ** 40n), 2n ** 31n), [-1, -(2 ** 40), 2 ** 31]],
  ['u64', BigUint64Array.of(2n ** 63n, 2n ** 32n - 1n), [2 ** 63, 2 ** 32 - 1]],
])('%s elements become numbers', (type, array, numbers) => {
  expect([...finish(numbersOf(type, bytesOf(array)))]).toEqual(numbers);
});

test('a survey finds the finite range, and counts the rest', () => {
  const found = finish(survey(wholeSeries([3, NaN, -Infinity, 0.5, NaN, -2])));
  expect(found).toMatchObject({ min: -2, max: 3, leastPositive: 0.5, isWhole: false });
  expect(found.odd).toEqual({
    NaN: { count: 2, first: 1 },
    Infinity: { count: 0, first: -1 },
    '-Infinity': { count: 1, first: 2 },
  });
});

describe('layout', () => {
  test.each([
    ['f32', [1_000_000], 'table'],
    ['f32', [8, 8], 'table'],
    ['f32', [1000, 4], 'table'],
    ['f32', [64, 64], 'heatmap'],
    ['f32', [5, 64, 64], 'heatmap'],
    ['f32', [64, 64, 2], 'heatmap'],
    ['u8', [64, 64, 3], 'image'],
  ])('%s %j starts as a %s', (type, shape, view) => {
    expect(defaultView(type, shape)).toBe(view);
  });

  test('every element has its place, in any shape', () => {
    const shapes = fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(shapes, fc.constantFrom('heatmap', 'image'), fc.nat(), (shape, view, any) => {
        const index = any % shape.reduce((count, size) => count * size);
        const stack = stackOf(shape, view);
        const { slice, row, column } = placeIn(stack, index);
        expect([slice < stack.slices, row < stack.rows]).toEqual([true, true]);
        expect(indexIn(planeOf(stack, slice), row, column)).toBe(index - (index % stack.channels));
      }),
    );
  });
});

describe('colours', () => {
  test('a diverging scale has zero in its middle, and is chosen for values on both sides', () => {
    expect([-8, 0, 2].map(colourScale('diverging', extent(-8, 2)).share)).toEqual([0, 0.5, 0.625]);
    expect(likeliestScale(extent(-8, 2))).toBe('diverging');
    expect(likeliestScale(extent(-0.01, 2))).toBe('perceptual');
  });

  test('a logarithmic scale starts at the least value above zero', () => {
    const { share, min } = colourScale('logarithmic', { ...extent(0, 100), leastPositive: 1 });
    expect([min, share(0), share(100)]).toEqual([1, 0, 1]);
    expect(share(10)).toBeCloseTo(0.5);
  });

  test('an end that was typed holds, and ends the wrong way round turn the scale over', () => {
    expect(colourScale('perceptual', extent(0, 1e30), { max: 4 }).share(1)).toBe(0.25);
    expect(colourScale('perceptual', extent(0, 9), { min: 4, max: 0 }).share(1)).toBe(0.75);
  });

  test.each(SCALES)('NaN and the infinities stand apart from the %s scale', (name) => {
    for (const odd of Object.values(ODD_COLOURS)) {
      const distances = colourScale(name, extent(0, 1)).shades.map((shade) =>
        Math.hypot(...shade.map((part, at) => part - odd[at])),
      );
      expect(Math.min(...distances)).toBeGreaterThan(75);
    }
  });
});

describe('a raster', () => {
  const draw = (values, shape, size, rest = {}) => {
    const plane = planeOf(stackOf(shape, 'heatmap'), 0);
    const raster = { values, plane, paint: { white: 255 }, ...rest };
    return finish(rasterize(raster, rest.region ?? wholeRegion(plane), ...size));
  };

  test('shows the mean of what a pixel covers, within the region asked for', () => {
    const values = Array.from({ length: 24 }, (_, index) => 2 * index);
    const region = { left: 2, top: 1, width: 4, height: 2 };
    const pixels = draw(values, [4, 6], [2, 1], { region });
    expect([pixelAt(pixels, 0, 0)[0], pixelAt(pixels, 1, 0)[0]]).toEqual([23, 27]);
  });

  test('never loses one NaN or one wrong element, however far it shrinks', () => {
    const place = fc.nat(300 * 170 - 1);
    const sizes = fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 40 }));
    fc.assert(
      fc.property(place, sizes, fc.boolean(), (index, size, isNaN) => {
        const [values, wrong] = [new Float32Array(300 * 170), new Uint8Array(300 * 170)];
        if (isNaN) values[index] = NaN;
        else wrong[index] = 1;
        const pixels = draw(values, [300, 170], size, { wrong });
        const x = Math.floor(((index % 170) * size[0]) / 170);
        const y = Math.floor((Math.floor(index / 170) * size[1]) / 300);
        expect(pixelAt(pixels, x, y)).toEqual(isNaN ? ODD_COLOURS.NaN : WRONG_COLOUR);
        expect(pixels.strays).toEqual([y * size[0] + x]);
      }),
      { numRuns: 30 },
    );
  });

  test('leaves clear what a buffer that was cut short does not have', () => {
    const { data } = draw([9, 9, 9], [2, 2], [2, 2]);
    expect([data[11], data[15]]).toEqual([255, 0]);
  });
});

test('an envelope has the extremes of each bucket, and its first value that is not finite', () => {
  fc.assert(
    fc.property(anyValues, fc.integer({ min: 1, max: 30 }), (values, most) => {
      const envelope = finish(envelopeOf(wholeSeries(values), [0, values.length], most));
      const { starts, lowest, highest, firstOdd } = envelope;
      expect([starts[0], starts.at(-1)]).toEqual([0, values.length]);
      lowest.forEach((low, bucket) => {
        const own = values.slice(starts[bucket], starts[bucket + 1]);
        const finite = own.filter(Number.isFinite);
        expect((values[low] ?? Infinity) + 0).toBe(Math.min(...finite) + 0);
        expect((values[highest[bucket]] ?? -Infinity) + 0).toBe(Math.max(...finite) + 0);
        expect(values[firstOdd[bucket]]).toBe(own.find((value) => !Number.isFinite(value)));
      });
    }),
  );
});

describe('a histogram', () => {
  const count = (values, most, wrong?) => {
    const series = wholeSeries(values);
    return finish(histogramOf(series, binsFor(finish(survey(series)), most), wrong));
  };

  test('has round edges, and counts wrong elements apart', () => {
    expect(count([0.05, 0.25, 0.3, 0.95, NaN], 5, Uint8Array.of(0, 1, 0, 0, 1))).toEqual({
      ...{ first: 0, step: 0.2, count: 5 },
      counts: [1, 2, 0, 0, 1],
      wrong: [0, 1, 0, 0, 0],
    });
  });

  test('gives each of a few integers a bin', () => {
    expect(count([-1, 2, 2], 50)).toMatchObject({ first: -1, step: 1, counts: [1, 0, 0, 2] });
  });

  test('holds each finite value once, whatever the range', () => {
    const alike = fc.double().map((value) => [value, value, value * (1 + 2 ** -52)]);
    fc.assert(
      fc.property(fc.oneof(anyValues, alike), (values) => {
        const { counts } = count(values, 40);
        expect(counts.length).toBeLessThanOrEqual(42);
        expect(counts.reduce((sum, each) => sum + each)).toBe(
          values.filter(Number.isFinite).length,
        );
      }),
    );
  });
});

describe('points', () => {
  test('are found where they were drawn, and those out of view are counted', () => {
    const cloud = { x: wholeSeries([1, 9, 50, NaN]), y: wholeSeries([1, 9, 5, 5]) };
    const drawn = finish(scatter(cloud, { left: 0, right: 10, bottom: 0, top: 10 }, 100, 100));
    const found = [pointNear(drawn, 12, 88, 5), pointNear(drawn, 90, 10, 5)];
    expect([...found, pointNear(drawn, 50, 50, 5), drawn.outside]).toEqual([0, 1, undefined, 2]);
  });

  test('have one scale on both axes, unless their units plainly differ', () => {
    const aspectOf = ({ left, right, bottom, top }) => (right - left) / (top - bottom);
    expect(aspectOf(boundsAround(extent(0, 1), extent(0, 3), 2))).toBeCloseTo(2);
    expect(aspectOf(boundsAround(extent(0, 1000), extent(0, 1), 2))).toBeCloseTo(1000);
  });

  test('have a bulk that leaves out one that was flung far', () => {
    const values = Array.from({ length: 100 }, (_, at) => (at === 7 ? 1e9 : at));
    expect(bulkOf(wholeSeries(values))).toEqual({ min: 4, max: 96 });
  });
});

describe('a study', () => {
  const report = { wrong: 2, rtol: 0, atol: 0.5, first: [{ index: 1, expected: '5' }] };
  const buffer = (type, array) => ({
    name: 'a',
    type,
    shape: [array.length],
    bytes: bytesOf(array),
  });

  test('marks what is past the tolerance, or else only what the report lists', () => {
    const subject = { buffer: buffer('f32', Float32Array.of(1.25, 2, NaN, NaN)), report };
    const expected = bytesOf(Float32Array.of(1, 5, 0, NaN));
    expect([...finish(studyOf({ ...subject, expected })).wrong.mask]).toEqual([0, 1, 1, 0]);
    expect([...finish(studyOf(subject)).wrong.mask]).toEqual([0, 1, 0, 0]);
  });

  test('tells apart 64-bit integers that are the same double', () => {
    const subject = { buffer: buffer('u64', BigUint64Array.of(2n ** 60n)), report };
    const expected = bytesOf(BigUint64Array.of(2n ** 60n + 1n));
    expect(finish(studyOf({ ...subject, expected })).wrong.count).toBe(1);
  });

  test('has one range for all frames', () => {
    const frames = [Int8Array.of(-5, 0), Int8Array.of(1, 2), Int8Array.of(0, 9)].map(bytesOf);
    const study = finish(studyOf({ buffer: { type: 'i8', shape: [2], bytes: frames[1] }, frames }));
    expect([study.survey.min, study.extent.min, study.extent.max]).toEqual([1, -5, 9]);
  });

  test('pauses often in a large buffer', () => {
    const pauses = [...studyOf({ buffer: buffer('u8', new Uint8Array(2_000_000)) })].length;
    expect(2_000_000 / pauses).toBeLessThan(100_000);
  });
});

describe('ticks', () => {
  test.each([
    [[-0.05, 0.35], 4, ['0', '0.1', '0.2', '0.3']],
    [[-0.5, 9_999_999.5], 2, ['0', '5000000']],
    [[0, 3.4e38], 4, ['0', '1e38', '2e38', '3e38']],
    [[1000.0001, 1000.0005], 3, ['1000.0002', '1000.0004']],
  ])('of %j', (span, most, labels) => {
    expect(ticksOf(span, most).map(({ label }) => label)).toEqual(labels);
  });

  test('are few and distinct for any values', () => {
    fc.assert(
      fc.property(anyValues, (values) => {
        const ticks = ticksOf(padded(finish(survey(wholeSeries(values))), 0.05), 8);
        expect(ticks.length).toBeLessThanOrEqual(9);
        expect(new Set(ticks.map(({ label }) => label)).size).toBe(ticks.length);
      }),
    );
  });
});

test('zooming keeps what is under the pointer there, and panning stops at the edge', () => {
  const axes = [
    { reach: 1, least: 0.01 },
    { reach: 2, least: 0.02 },
  ];
  const closer = zoomed(WHOLE, axes, 8, [0.25, 0.5]);
  expect(spansOf(closer, axes).map((span, at) => along(span, [0.25, 0.5][at]))).toEqual([
    0.25, 0.5,
  ]);
  expect(spansOf(panned(closer, axes, [99, -99]), axes)).toEqual([
    [0.875, 1],
    [0, 0.25],
  ]);
  expect([1e9, 1e-9].map((factor) => zoomed(closer, axes, factor).zoom)).toEqual([100, 1]);
});
