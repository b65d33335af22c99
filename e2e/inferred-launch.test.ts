import { expect, test } from 'vitest';
import { source, useHost } from './testing/host.ts';

const run = useHost(undefined, { device: 'sim' });

const cuda = (body) => [
  'k.cu',
  `__global__ void product(const float *A, const float *B, float *C, int M, int N, int K) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    ${body}
  }`,
];

test.each([
  [
    'K inside',
    cuda(`if (y >= M || x >= N) return;
      for (int i = 0; i < K; i++) sum += A[y * K + i] * B[i * N + x];
      C[y * N + x] = sum;`),
    'MK KN MN',
  ],
  [
    'N inside, and x for the rows',
    cuda(`if (x >= M || y >= K) return;
      for (int i = 0; i < N; i++) sum += A[N * x + i] * B[y + K * i];
      C[x * K + y] += sum;`),
    'MN NK MK',
  ],
  [
    'tiles',
    cuda(`__shared__ float a[16][16], b[16][16];
      int tx = threadIdx.x, ty = threadIdx.y;
      for (int t = 0; t * 16 < K; t++) {
        a[ty][tx] = y < M && t * 16 + tx < K ? A[y * K + t * 16 + tx] : 0;
        b[ty][tx] = x < N && t * 16 + ty < K ? B[(t * 16 + ty) * N + x] : 0;
        __syncthreads();
        for (int i = 0; i < 16; i++) sum += a[ty][i] * b[i][tx];
        __syncthreads();
      }
      if (y < M && x < N) C[y * N + x] = sum;`),
    'MK KN MN',
  ],
  [
    'columns first, in OpenCL',
    [
      'k.cl',
      `kernel void product(int M, int N, int K, global const float *B, global const float *A, global float *C) {
        int row = get_global_id(0), column = get_global_id(1);
        if (row >= M || column >= N) return;
        float sum = 0;
        for (int i = 0; i < K; i++) sum += B[i * M + row] * A[column * K + i];
        C[column * M + row] = sum;
      }`,
    ],
    'NK KM NM',
  ],
])("a matrix product's sizes can each be changed: %s", async (_, [name, text], shapes) => {
  const { inferredLaunch: launch } = await run.record(source(name, text));
  expect([...'ABC'].map((each) => launch.buffers[each].shape.join('')).join(' ')).toBe(shapes);

  const constants = { M: 35, N: 3, K: 18 };
  const result = await run(source(name, text, { ...launch, constants }, { check: true }));
  expect([result.outcome, result.diagnostics]).toEqual(['ok', []]);
  const { A, B, C } = result.buffers;
  const [[rows, inner], [, columns]] = [A.shape, B.shape];
  const product = Array(rows * columns).fill(0);
  for (let at = 0; at < product.length; at++)
    for (let i = 0; i < inner; i++)
      product[at] +=
        A.values[Math.floor(at / columns) * inner + i] * B.values[i * columns + (at % columns)];
  expect(C.values).toEqual(product);
});

test('three buffers and three sizes that make no product keep one shape', async () => {
  const [name, text] = cuda('if (y < M && x < N) C[y * N + x] = K * A[y * N + x] + B[y * N + x];');
  const { inferredLaunch: launch } = await run.record(source(name, text));
  expect(new Set(Object.values(launch.buffers).map(({ shape }) => shape.join())).size).toBe(1);
});
