// Dot product: two kernels and no atomics, so every run rounds the same way.
// The vectors are sine waves. Shift one by a quarter turn and the product falls
// to zero.

// Every thread of the block must call this.
__device__ float blockSum(float mine) {
  __shared__ float sums[BLOCK];
  int t = threadIdx.x;
  sums[t] = mine;
  __syncthreads();
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) sums[t] += sums[t + stride];
    __syncthreads();
  }
  return sums[0];
}

// First, each block leaves the sum of its share.
__global__ void multiply(const float *a, const float *b, float *shares, int n) {
  float sum = 0;
  int first = blockIdx.x * BLOCK + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * BLOCK) sum += a[i] * b[i];
  sum = blockSum(sum);
  if (threadIdx.x == 0) shares[blockIdx.x] = sum;
}

// Then one block adds up the shares.
__global__ void finish(const float *shares, float *product, int blocks) {
  float sum = 0;
  for (int i = threadIdx.x; i < blocks; i += BLOCK) sum += shares[i];
  sum = blockSum(sum);
  if (threadIdx.x == 0) *product = sum;
}
