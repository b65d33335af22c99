import { expect, test } from 'vitest';
import { kernelNameIn } from './kernel-name.ts';

test.each([
  '// kernel wrong(1)\n__device__ int helper(int a) {}\n__global__\nvoid right(int *a) {}',
  'template <int N> __global__ void __launch_bounds__(256) right (int *a) {}',
  'void __global__ right() {}',
  '__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void right(global int *a) {}',
  '@compute @workgroup_size(64)\nfn right(@builtin(global_invocation_id) id: vec3u) {}',
])('the kernel of %j', (text) => {
  expect(kernelNameIn(text)).toBe('right');
});

test('a plain function is no kernel', () => {
  expect(kernelNameIn('void add(int *a) { launch(a); }')).toBeUndefined();
});
