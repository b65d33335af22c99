// Histogram: each block counts in shared memory, then adds to the total.
// Atomics on one address take turns. A copy for each block keeps those queues
// short.
__global__ void histogram(const int *values, unsigned *counts, int n) {
  __shared__ unsigned ours[BINS];  // Shared memory starts as rubbish.
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) ours[bin] = 0;
  __syncthreads();

  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&ours[values[i]], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
    atomicAdd(&counts[bin], ours[bin]);
  }
}
