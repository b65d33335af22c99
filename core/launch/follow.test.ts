import { expect, test } from 'vitest';
import { pointer, scalar } from '../testing/recording-device.ts';
import { emptyShelf, followEdit } from './follow.ts';
import { inferLaunch } from './infer.ts';

const TYPED = {
  constants: { n: 500, spare: 1 },
  buffers: {
    a: { type: 'f32', shape: ['n'], fill: 'sin(i)' },
    c: { type: 'f32', shape: ['n'], expect: 'a[i] * 2e1' },
  },
  steps: [{ kernel: 'k', groups: ['cdiv(n, 32)'], threads: [32] }],
};
const [A, C, N] = [pointer('a', 'f32', true), pointer('c'), scalar('n')];
const kernel = (parameters, name = 'k') => [{ name, parameters }];

/** The launch after each edit in turn. */
function follow(edits, replaced = false) {
  let state = { launch: TYPED, shelf: emptyShelf() };
  let before = kernel([A, C, N]);
  return edits.map((after) => {
    state = followEdit(state.launch, state.shelf, { before, after, files: [], replaced });
    before = after;
    return state.launch;
  });
}

test('an edit to the body changes nothing', () => {
  expect(follow([kernel([A, C, N])])).toEqual([TYPED]);
});

test('a new buffer is as large as the others', () => {
  const [launch] = follow([kernel([A, pointer('b', 'i32', true), C, N])]);
  expect(launch).toEqual({
    ...TYPED,
    buffers: { ...TYPED.buffers, b: { type: 'i32', shape: ['n'], fill: 'i % 100' } },
  });
});

test('a renamed parameter takes its values along', () => {
  const [launch] = follow([kernel([pointer('e', 'f32', true), C, scalar('count')])]);
  expect(launch).toEqual({
    constants: { count: 500, spare: 1 },
    buffers: {
      e: { type: 'f32', shape: ['count'], fill: 'sin(i)' },
      c: { type: 'f32', shape: ['count'], expect: 'e[i] * 2e1' },
    },
    steps: [{ kernel: 'k', groups: ['cdiv(count, 32)'], threads: [32] }],
  });
});

test('a parameter that is deleted and typed again gets its values back', () => {
  const [without, back] = follow([kernel([A, N]), kernel([A, C, N])]);
  expect(Object.keys(without.buffers)).toEqual(['a']);
  expect(back).toEqual(TYPED);
});

test("a buffer follows its pointer's type", () => {
  const [launch] = follow([kernel([A, pointer('c', 'f64'), N])]);
  expect(launch.buffers.c).toEqual({ ...TYPED.buffers.c, type: 'f64' });
});

test('a renamed kernel keeps its launch', () => {
  expect(follow([kernel([A, C, N], 'twice')])).toEqual([
    { ...TYPED, steps: [{ ...TYPED.steps[0], kernel: 'twice' }] },
  ]);
});

test('another kernel pasted in gets its own launch, and undoing that restores the first', () => {
  const [other, back] = follow([kernel([A, C, N], 'other'), kernel([A, C, N])], true);
  expect(other.buffers.c.expect).toBeUndefined();
  expect(back).toEqual(TYPED);
});

test('a pasted kernel with the same name and other parameters gets its own launch', () => {
  const [launch] = follow([kernel([pointer('image'), scalar('width'), N])], true);
  expect(launch.steps[0].threads).toEqual([64]);
});

test('the grid follows a block size that the source fixes', () => {
  const sized = (size) => [{ ...kernel([A, C, N])[0], threads: [size, 1, 1] }];
  expect(follow([sized(32), sized(8)])[1].steps[0].groups).toEqual(['cdiv(n, 8)']);
});

test('a kernel that uses two axes is given a two-axis grid', () => {
  const files = [{ name: 'k.cu', text: '__global__ void k() { out[threadIdx.y * width] = 0; }' }];
  const [signature] = kernel([pointer('out'), scalar('width'), scalar('height')]);
  expect(inferLaunch(signature, files)).toMatchObject({
    buffers: { out: { shape: ['height', 'width'] } },
    steps: [{ groups: ['cdiv(width, 16)', 'cdiv(height, 16)'], threads: [16, 16] }],
  });
});
