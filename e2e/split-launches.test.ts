import { expect, test, vi } from 'vitest';
import { resultOf } from '../core/result.ts';
import { Partner } from '../ptx/split/partner.ts';
import { STATE } from '../ptx/split/share.ts';
import { simulatorFor } from '../ptx/testing/simulate.ts';
import { isSame } from '../server/runner/same-bytes.ts';
import { firstError, source, useHost } from './testing/host.ts';

const onHost = useHost();

const KERNELS = `
#define KERNEL(name) extern "C" __global__ void name(int *a, int *b, unsigned char *bytes)
#define I (blockIdx.x * blockDim.x + threadIdx.x)
__device__ int table[4] = {3, 1, 4, 1};
__device__ __noinline__ void put(int *at, int value) { *at = value; }

KERNEL(inPlace) { a[I] = 3 * a[I] + b[383 - I] + table[I % 4]; }
KERNEL(throughShared) {
  __shared__ int tile[32];
  put(&tile[threadIdx.x], a[I]);
  __syncthreads();
  put(&b[I], tile[31 - threadIdx.x]);
}
KERNEL(neighbouringBytes) { if (threadIdx.x == 0) bytes[blockIdx.x] += blockIdx.x + 1; }
KERNEL(ownCounters) { atomicAdd(&b[blockIdx.x], a[I]); }

KERNEL(rowsInAChain) { if (blockIdx.x > 0) a[I] += a[I - 32]; }
KERNEL(wordsInAChain) { if (threadIdx.x == 7 && blockIdx.x > 0) a[I] += a[I - 32]; }
KERNEL(vectorsInAChain) {
  if (threadIdx.x == 0) { int4 v = ((int4 *)a)[blockIdx.x]; a[4 * blockIdx.x + 7] = v.x + v.y + v.z + v.w; }
}
KERNEL(restoresTheFirstValue) { put(&b[0], blockIdx.x == 11 ? 100 : 5); }
KERNEL(oneCounter) { a[I] = atomicAdd(&b[0], 1); }
KERNEL(prints) { if (threadIdx.x == 0 && blockIdx.x % 5 == 0) printf("%d\\n", blockIdx.x); }
KERNEL(allocates) { if (I == 383) { int *p = (int *)malloc(4); b[0] = p != nullptr; } }
KERNEL(waitsForTheLast) {
  if (I == 383) atomicExch(&b[0], -1);
  if (blockIdx.x == 2) while (atomicAdd(&b[0], 0) != -1);
  a[I]++;
}
KERNEL(faultsLate) { a[I + 1] = 1; }`;

const requestFor = (kernel) =>
  source('k.cu', KERNELS, {
    buffers: {
      a: { type: 'i32', shape: [384], fill: 'i' },
      b: { type: 'i32', shape: [384], fill: '100 + i' },
      bytes: { type: 'u8', shape: [13], fill: 'i' },
    },
    steps: [{ repeat: 2, steps: [{ kernel, groups: [12], threads: [32] }] }],
  });

let compiled;
async function compile({ files }) {
  compiled ??= (await onHost({ files, emitPtx: { defines: {}, kernelNames: [] } })).code;
  return { ...compiled, diagnostics: [] };
}

/** Splits every launch three ways. Its partners are never told to stop, and always seem to be in one state, so each run is the same. */
async function runSplit(request, seeming) {
  const crew = [new Partner(isSame), new Partner(isSame)];
  const blocks = { first: 0, second: 0 };
  const partners = {
    countFor: () => crew.length,
    isSame,
    expect: () => undefined,
    prepare: () => undefined,
    dismiss: () => undefined,
    async run(partner, share) {
      share.state[0] = seeming;
      const state = Int32Array.of(STATE.offered);
      const done = await crew[partner].run({ ...share, state });
      if (state[0] === STATE.finished)
        blocks[share.isSecond ? 'second' : 'first'] += done.end - share.from;
      return done;
    },
  };
  const split = { partners, pace: { trialMs: 0, leastMs: 1, msEachMebibyte: 0 } };
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now++);
  const run = simulatorFor('wasm', compile, { split });
  const record = await run(request).finally(() => clock.mockRestore());
  return { result: resultOf(record), blocks };
}

const whatCounts = ({ outcome, stdout, diagnostics, buffers }) => ({
  outcome,
  stdout,
  diagnostics,
  buffers,
});

async function expectAsInOrder(kernel) {
  const inOrder = resultOf(await simulatorFor('interpreter', compile)(requestFor(kernel)));
  const split = await runSplit(requestFor(kernel), STATE.running);
  const twice = await runSplit(requestFor(kernel), STATE.finished);
  for (const { result } of [split, twice]) expect(whatCounts(result)).toEqual(whatCounts(inOrder));
  return { result: split.result, blocks: [split.blocks, twice.blocks] };
}

test.each(['inPlace', 'throughShared', 'neighbouringBytes', 'ownCounters'])(
  'partners run most blocks of %s, with the same result',
  async (kernel) => {
    const { result, blocks } = await expectAsInOrder(kernel);
    expect(result.outcome).toBe('ok');
    expect(blocks).toEqual([
      { first: 16, second: 0 },
      { first: 16, second: 2 },
    ]);
  },
);

test.each([
  'rowsInAChain',
  'wordsInAChain',
  'vectorsInAChain',
  'restoresTheFirstValue',
  'oneCounter',
  'prints',
  'allocates',
  'waitsForTheLast',
])('%s, whose blocks depend on each other, ends as if they ran in order', async (kernel) => {
  expect((await expectAsInOrder(kernel)).result.outcome).toBe('ok');
});

test("a fault in a partner's block is reported with its thread", async () => {
  const { result } = await expectAsInOrder('faultsLate');
  expect(firstError(result).message).toMatch(/block 11/);
});

// The host works the same values out for itself.
const LONG_PROGRAM = `#include <cstdio>
__device__ unsigned factor = 5;
__host__ __device__ unsigned after(unsigned x, unsigned factor) {
  for (int lap = 0; lap < 4096; lap++) x = x * factor + 1 ^ x >> 3;
  return x;
}
__global__ void stir(unsigned *a) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = after(a[i], factor);
}
int main() {
  const int n = 1 << 18;
  unsigned *a, wanted[1000], seven = 7, wrong = 0;
  cudaMallocManaged(&a, 4 * n);
  cudaMemcpyToSymbol(factor, &seven, 4);
  for (int i = 0; i < n; i++) a[i] = i % 1000;
  for (int i = 0; i < 1000; i++) wanted[i] = after(i, seven);
  stir<<<n / 256, 256>>>(a);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) wrong += a[i] != wanted[i % 1000];
  printf("%u wrong", wrong);
}`;

test("a program's launch that is long enough for real threads gives the right result", async () => {
  const { outcome, stdout } = await onHost({ ...source('main.cu', LONG_PROGRAM), device: 'sim' });
  expect([outcome, stdout]).toEqual(['ok', '0 wrong']);
});
