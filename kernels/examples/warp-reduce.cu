// Sum with warp shuffles: threads read each other's registers directly.
// A warp is 32 threads that run together, and a thread's place in it is its
// lane. They need no shared memory and no barrier.
__global__ void reduce(const int *values, int *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Spare threads stay, because the mask below names all 32.
  int sum = i < n ? values[i] : 0;

  // Each lane adds the sum of the lane 16 above it, then 8, 4, 2 and 1. Lane 0
  // ends with them all.
  for (int offset = warpSize / 2; offset > 0; offset /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  }
  if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}
