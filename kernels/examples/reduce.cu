// Sum an array: a tree in shared memory, then one atomic for each block.
__global__ void reduce(const int *values, int *total, int n) {
  __shared__ int partial[BLOCK];
  int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  partial[t] = i < n ? values[i] : 0;

  // Each round folds the upper half onto the lower, so BLOCK must be a power of
  // two.
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    __syncthreads();  // Outside the "if", because every thread must reach it.
    if (t < stride) partial[t] += partial[t + stride];
  }
  // With a plain +=, two blocks could read the same old total, and one sum
  // would be lost.
  if (t == 0) atomicAdd(total, partial[0]);
}
