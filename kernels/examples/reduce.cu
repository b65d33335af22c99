// Sum an array: a tree in shared memory, then one atomic for each block.
__global__ void reduce(const int *values, int *total, int n) {
  __shared__ int partial[BLOCK];
  int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  partial[t] = i < n ? values[i] : 0;

  // Each round halves the threads that still have work.
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) atomicAdd(total, partial[0]);
}
