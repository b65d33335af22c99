// Softmax: two reductions turn each row of scores into probabilities.
// The scores are near 100, and expf(100) overflows. Subtracting the row's
// largest first is safe.

// Combines one value from every thread, and gives them all the result.
template <typename Combine>
__device__ float acrossBlock(float mine, Combine combine) {
  __shared__ float slots[BLOCK];
  int t = threadIdx.x;
  slots[t] = mine;
  __syncthreads();
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) slots[t] = combine(slots[t], slots[t + stride]);
    __syncthreads();
  }
  float result = slots[0];
  __syncthreads();  // Nobody starts another call until all have read this.
  return result;
}

__global__ void softmax(const float *scores, float *chances, int width,
                        float temperature) {
  int start = blockIdx.x * width;
  const float *row = scores + start;

  float peak = row[0];
  for (int i = threadIdx.x; i < width; i += BLOCK) peak = fmaxf(peak, row[i]);
  peak = acrossBlock(peak, [](float a, float b) { return fmaxf(a, b); });

  float total = 0;
  for (int i = threadIdx.x; i < width; i += BLOCK) {
    total += expf((row[i] - peak) / temperature);
  }
  total = acrossBlock(total, [](float a, float b) { return a + b; });

  for (int i = threadIdx.x; i < width; i += BLOCK) {
    chances[start + i] = expf((row[i] - peak) / temperature) / total;
  }
}
