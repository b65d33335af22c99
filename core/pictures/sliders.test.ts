import { expect, test } from 'vitest';
import { withoutLostDisplay } from '../launch/display.ts';
import { rename } from '../launch/names.ts';
import { parseLaunch } from '../launch/schema.ts';
import { scalar } from '../testing/recording-device.ts';
import { sliderAround, slidersOf } from './sliders.ts';

const kernels = [{ name: 'k', parameters: [scalar('n'), scalar('gain', 'f32')] }];
const steps = [{ repeat: 2, steps: [{ kernel: 'k' }] }];

test.each([
  ['n', 1000, { min: 1, max: 2000, step: 1 }],
  ['n', 0, { min: 0, max: 10, step: 1 }],
  ['gain', 2, { min: 0, max: 5, step: 0.05 }],
  ['other', -0.3, { min: -1, max: 1, step: 0.005 }],
])('a slider for %s = %d', (name, value, slider) => {
  expect(sliderAround(name, value, kernels)).toEqual(slider);
});

test('a step that is left out is whole for an integer, and fine for a float', () => {
  const constants = { n: 1, gain: '2', size: 8, share: 'n / 2', stuck: 1 };
  const range = (min, max) => ({ min, max });
  const sliders = { n: range(0, 2), gain: range(0, 10), size: range(1, 64), share: range(0, 1) };
  const launch = { constants, steps, sliders: { ...sliders, stuck: range(1, 1), no: range(0, 1) } };
  expect(slidersOf(launch, kernels).map(({ name, step, value }) => [name, step, value])).toEqual([
    ['n', 1, 1],
    ['gain', 0.05, 2],
    ['size', 1, 8],
    ['share', 0.005, undefined],
  ]);
});

const launch = {
  constants: { n: 4 },
  buffers: { image: { type: 'u8', shape: ['n'], view: 'image' } },
  steps,
  sliders: { n: { min: 1, max: 9 } },
  animation: { buffer: 'image' },
};

test('a slider and an animation follow a new name', () => {
  expect(rename(rename(launch, 'n', 'size', []), 'image', 'out', [])).toMatchObject({
    buffers: { out: { view: 'image' } },
    sliders: { size: { max: 9 } },
    animation: { buffer: 'out' },
  });
});

test('they go with what they show, but a misspelt one stays to be mended', () => {
  const left = (before, change) =>
    Object.keys(withoutLostDisplay(before, { ...before, ...change }));
  expect(left(launch, { constants: {} })).toEqual(['constants', 'buffers', 'steps', 'animation']);
  expect(left(launch, { steps: steps[0].steps })).not.toContain('animation');
  const misspelt = { ...launch, sliders: { m: launch.sliders.n }, animation: { buffer: 'imag' } };
  expect(left(misspelt, {})).toEqual(Object.keys(launch));
});

test.each([
  [{ buffers: { a: { type: 'u8', view: 'plot' } } }, 'buffers.a.view: must be one of table, line,'],
  [{ sliders: { n: [0, 1] } }, 'sliders.n: must be an object with min, max and step.'],
  [{ sliders: { n: { min: 0, max: 1, step: 0 } } }, 'sliders.n.step: must be above 0.'],
  [{ animation: { buffer: 'a', fps: 3 } }, 'animation.fps: is not a known field. Use buffer and'],
  [{ animation: { buffer: 'a', every: 0 } }, 'animation.every: must be at least 1.'],
])('%j is refused by its field', (part, message) => {
  expect(() => parseLaunch({ steps, ...part })).toThrow(message);
});
