// Moving average: a block loads its stretch of a signal once, with a halo.
// The halo is what the outermost threads need from the neighbouring stretches.
__global__ void average(const float *noisy, float *smoothed, int n,
                        int radius) {
  __shared__ float tile[HALO + BLOCK + HALO];
  int t = threadIdx.x, start = blockIdx.x * BLOCK;

  // There are more slots than threads, so some threads load two. Past an end,
  // the end stands in.
  for (int slot = t; slot < BLOCK + 2 * HALO; slot += BLOCK) {
    tile[slot] = noisy[min(max(start - HALO + slot, 0), n - 1)];
  }
  __syncthreads();

  // Spare threads leave only now: the others needed their loads.
  if (start + t >= n) return;
  float sum = 0;
  for (int k = -radius; k <= radius; k++) sum += tile[HALO + t + k];
  smoothed[start + t] = sum / (2 * radius + 1);
}
