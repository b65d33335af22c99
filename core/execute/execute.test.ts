import { describe, expect, test } from 'vitest';
import { diagnostic, RunFailure } from '../diagnostics.ts';
import { pointer, RecordingDevice, scalar } from '../testing/recording-device.ts';

const step = (fields) => ({ steps: [{ kernel: 'k', groups: [1], threads: [1], ...fields }] });
const buffer = (fields) => ({ buffers: { a: { type: 'f32', shape: [4], ...fields } } });

describe('fills', () => {
  test.each([
    [{ type: 'i32', shape: [2, 3], fill: 'row * 10 + col' }, [0, 1, 2, 10, 11, 12]],
    [{ type: 'i8', fill: '1.9 - i * 1.9' }, [1, 0, -1, -3]],
    [
      { type: 'f16', fill: [0.1, 2049, '1 / 0', 65504] },
      [0.0999755859375, 2048, 'Infinity', 65504],
    ],
    [
      { type: 'u64', shape: undefined, fill: ['18446744073709551615', 1] },
      ['18446744073709551615', 1],
    ],
    [
      {
        shape: [2, 2],
        fill: [
          [1, 2],
          [3, 4],
        ],
      },
      [1, 2, 3, 4],
    ],
    [{}, [0, 0, 0, 0]],
  ])('%j', async (spec, values) => {
    expect((await new RecordingDevice().run(buffer(spec))).buffers.a.values).toEqual(values);
  });
});

test('loops count with iter, and swap after each pass', async () => {
  const device = new RecordingDevice([pointer('a', 'i32'), scalar('pass')], (memory, { args }) => {
    new Int32Array(memory.get(args[0].buffer).buffer)[0] += 10 ** args[1].bytes[0];
  });
  const buffers = { a: { type: 'i32', shape: [1] }, b: { type: 'i32', shape: [1] } };
  const loop = { repeat: 3, swap: [['a', 'b']], ...step({ args: { pass: 'iter' } }) };
  const result = await device.run({ buffers, steps: [loop] });
  expect([result.buffers.a.values, result.buffers.b.values]).toEqual([[10], [101]]);
  expect(result.steps).toMatchObject([{ path: 'steps[0].steps[0]', launches: 3, ms: 3 }]);
});

describe('the pattern in a wrong result', () => {
  test.each([
    [[100], (i) => (i < 20 ? i + 1 : 0), 'The last 80 elements were never written'],
    [[100], (i) => (i % 2 ? 0 : i + 1), 'Elements 1, 3, 5 and so on (one in 2) were never written'],
    [[100], (i) => 2 * (i + 1), 'All 100 elements are 2 times the expected value'],
    [[100], (i) => i + 4, 'too large by 3'],
    [[100], (i) => (i === 50 ? NaN : i + 1), 'Element 50 is NaN'],
    [[100], (i) => (i + 1) * 1.0002, 'looks like rounding'],
    [[10, 10], (i) => (i % 10 < 8 ? i + 1 : 0), 'the last 2 columns were never written'],
  ])('%j, %s', async (shape, element, pattern) => {
    const fill = (memory) =>
      new Float32Array(memory.get('a').buffer).forEach((_, i, all) => (all[i] = element(i)));
    const result = await new RecordingDevice([], fill).run(buffer({ shape, expect: 'i + 1' }));
    expect(result.outcome).toBe('mismatch');
    expect(result.expectations[0].pattern).toContain(pattern);
  });
});

test.each([
  [buffer({ type: 'float' }), 'buffers.a.type', /one of i8/],
  [buffer({ shape: ['n - 4'] }), 'buffers.a.shape[0]', /at least 1/],
  [
    buffer({ type: 'u8', fill: 'i * 100' }),
    'buffers.a.fill',
    /300 \(element 3\) does not fit in u8/,
  ],
  [buffer({ fill: [1, 2] }), 'buffers.a.fill', /2 values, but the shape holds 4/],
  [buffer({ expect: 'a[i + 1]' }), 'buffers.a.expect', /index 4 is outside a .* when i is 3/],
  [step({ kernel: 'other' }), 'steps[0].kernel', /It has k/],
  [step({ threads: [257] }), 'steps[0].threads', /allows 256/],
  [step({ groups: [1, 1001] }), 'steps[0].groups[1]', /allows 1,000 along y/],
  [
    step({ groups: undefined, global: [100], threads: [32] }),
    'steps[0].global[0]',
    /is 128 .* or 96; .* local size of 25/,
  ],
  [step({ args: { n: 'a' } }), 'steps[0].args.n', /a is a buffer/],
  [step({ args: { n: 2 ** 31 } }), 'steps[0].args.n', /does not fit in i32/],
  [step({ args: { m: 1 } }), 'steps[0].args.m', /no parameter m/],
  [{ steps: [{ repeat: 1, swap: [['a', 'z']], ...step({}) }] }, 'steps[0].swap[0]', /no buffer z/],
  [{ constants: {} }, 'steps[0].args.n', /Add a constant called n/],
])('a mistake names its field (%#)', async (launch, field, message) => {
  const result = await new RecordingDevice([pointer('a'), scalar('n')]).run({
    constants: { n: 4 },
    ...buffer({}),
    ...launch,
  });
  expect(result).toMatchObject({
    outcome: 'launch-error',
    diagnostics: [{ field, message: expect.stringMatching(message) }],
  });
});

test.each([
  [100_000, 'ok'],
  [100_001, 'limit'],
])('%d launches is %s', async (repeat, outcome) => {
  const device = new RecordingDevice();
  expect((await device.run({ steps: [{ repeat, ...step({}) }] })).outcome).toBe(outcome);
  expect(device.calls).toHaveLength(outcome === 'ok' ? repeat : 0);
});

test('double on a device without it is unsupported, not a syntax error', async () => {
  const device = new RecordingDevice();
  device.info.supportsDouble = false;
  device.load = async () => {
    const place = { file: 'k.cl', line: 2 };
    throw new RunFailure('compile-error', [
      diagnostic('error', 'compiler', 'requires cl_khr_fp64', place),
    ]);
  };
  expect(await device.run({}, 'kernel void k() {\n  double x;\n}')).toMatchObject({
    outcome: 'unsupported',
    diagnostics: [{ line: 2, message: expect.stringContaining('no double precision') }],
  });
});
