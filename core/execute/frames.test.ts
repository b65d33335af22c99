import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prepareJob } from '../job.ts';
import { DEFAULT_LIMITS } from '../limits.ts';
import { resultOf, RunRecord } from '../result.ts';
import { pointer, RecordingDevice } from '../testing/recording-device.ts';
import { execute } from './execute.ts';

const counter = { type: 'i32', shape: [1] };
const step = { kernel: 'k', global: [1] };
const loop = (repeat, steps = [step]) => ({ repeat, steps, swap: [['a', 'b']] });
const first = (bytes) => new Int32Array(bytes.buffer)[0];

/** The kernel is b[0] = a[0] + 1, so that after each swap `a` counts the passes. */
async function run(launch, { limits = {}, ...request } = {}) {
  const device = new RecordingDevice([pointer('a', 'i32'), pointer('b', 'i32')], (memory, call) => {
    const [a, b] = call.args.map(({ buffer }) => new Int32Array(memory.get(buffer).buffer));
    b[0] = a[0] + 1;
  });
  const whole = { buffers: { a: counter, b: counter }, animation: { buffer: 'a' }, ...launch };
  const job = prepareJob(
    { files: [{ name: 'k.cl', text: '' }], launch: whole, pictures: true, ...request },
    { ...DEFAULT_LIMITS, ...limits },
  );
  const record = new RunRecord();
  const order = [];
  for await (const event of execute(device, job)) {
    record.add(event);
    if (event.type === 'frame') order.push(device.calls.length);
  }
  return Object.assign(record, { callsAtFrames: order });
}

test('each frame follows the swap, and leaves before the next pass starts', async () => {
  const { animations, callsAtFrames, timings } = await run({ steps: [loop(3), loop(2)] });
  expect(animations[0].frames.map(first)).toEqual([0, 1, 2, 3, 4, 5]);
  expect(callsAtFrames).toEqual([0, 1, 2, 3, 4, 5]);
  expect(timings.kernelMs).toBe(5);
});

test('the first and last frames follow the steps around the loop, and inner loops take none', async () => {
  const inPlace = { ...step, args: { b: 'a' } };
  const { animations } = await run({ steps: [inPlace, { repeat: 2, steps: [loop(5)] }, inPlace] });
  expect(animations[0].frames.map(first)).toEqual([1, 6, 12]);
});

test('frames keep to their limit, span the whole run, and say when they are thinned', async () => {
  const sizes = [fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 9 })];
  await fc.assert(
    fc.asyncProperty(...sizes, fc.integer({ min: 2, max: 50 }), async (repeat, every, room) => {
      const launch = { steps: [loop(repeat)], animation: { buffer: 'a', every } };
      const [film] = (await run(launch, { limits: { animationBytes: 4 * room } })).animations;
      const asked = Math.ceil(repeat / every) + 1;
      expect(film.frames.map(first)).toEqual(film.passes);
      expect([film.passes[0], film.passes.at(-1)]).toEqual([0, repeat]);
      expect(film.passes.slice(0, -1).filter((pass) => pass % every !== 0)).toEqual([]);
      expect(film.passes.length).toBeLessThanOrEqual(room);
      expect(film.passes.length).toBeGreaterThanOrEqual(asked <= room ? asked : room / 2);
      expect(film.thinned !== null).toBe(asked > room);
    }),
  );
});

test('a long loop is thinned by count', async () => {
  const [film] = (await run({ steps: [loop(5000)] })).animations;
  expect(film.frames).toHaveLength(1001);
  expect(film.thinned).toBe('Thinned to a frame every 5 passes, to fit in 1,001 frames.');
});

test('whoever does not ask gets no frames, and the same result', async () => {
  const launch = { steps: [loop(7)], buffers: { a: { ...counter, expect: 1 }, b: counter } };
  const [plain, pictured] = [await run(launch, { pictures: undefined }), await run(launch)];
  expect([plain.animations, plain.expected]).toEqual([[], []]);
  expect({ ...resultOf(pictured), timings: {} }).toEqual({ ...resultOf(plain), timings: {} });
});

test('timed runs take no frames', async () => {
  const { animations, measurement } = await run({ steps: [loop(2)] }, { repeat: 3 });
  expect(animations[0].frames).toHaveLength(3);
  expect(measurement.samplesMs).toEqual([2, 2, 2]);
});

test('only a wrong buffer brings its expected values, cut as it is', async () => {
  const row = { type: 'i32', shape: [5] };
  const buffers = { a: { ...row, expect: 0 }, b: { ...row, expect: '10 * i' } };
  const { expected } = await run({ buffers, steps: [step] }, { maxValues: 3 });
  expect(expected.map(({ name, bytes }) => [name, ...new Int32Array(bytes.buffer)])).toEqual([
    ['b', 0, 10, 20],
  ]);
});

test.each([
  [{ animation: { buffer: 'A' } }, {}, 'animation.buffer: there is no buffer A. Did you mean a?'],
  [{ steps: [step] }, {}, 'no step is a loop'],
  [{}, { animationBytes: 7 }, 'a is 4 bytes, so not even two frames fit in 7 bytes'],
  [{ sliders: { n: { min: 0, max: 1 } } }, {}, 'sliders.n: there is no constant n.'],
  [{ constants: { n: 1 }, sliders: { n: { min: 2, max: 1 } } }, {}, 'max: must be above min'],
])('%j runs, with a warning', async (launch, limits, message) => {
  const { outcome, diagnostics } = await run({ steps: [loop(2)], ...launch }, { limits });
  expect(outcome).toBe('ok');
  expect(diagnostics).toMatchObject([
    { severity: 'warning', message: expect.stringContaining(message) },
  ]);
});
