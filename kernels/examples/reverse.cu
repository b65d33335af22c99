// Reverse in blocks: threads pass values to each other through shared memory.
// Remove the barrier, and some threads read a slot before its owner has filled
// it.
__global__ void reverse(float *values) {
  __shared__ float slots[BLOCK];  // Each block has its own, on the chip.
  int t = threadIdx.x, i = blockIdx.x * BLOCK + t;

  slots[t] = values[i];
  __syncthreads();  // Nobody goes on until the whole block has got here.
  values[i] = slots[BLOCK - 1 - t];
}
