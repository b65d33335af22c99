import { expect, test } from 'vitest';
import { guessInstance } from './instance.ts';

test.each([
  ['template <typename T>\n__global__ void relu(T *x) {}', 'relu<float>'],
  [
    'template <class T> __device__ T one() { return 1; }\ntemplate <const int N, bool B, int M = 2> static __global__ void k() {}',
    'k<16, true>',
  ],
  ['template <class T> __device__ T one();\n__global__ void k() {}', undefined],
])('an instance for %j', (text, instance) => {
  expect(guessInstance(text)).toBe(instance);
});
