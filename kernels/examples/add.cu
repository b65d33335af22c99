// Add two vectors: the loop is gone, and each thread does one turn of it.
__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;

  // Threads come in whole blocks: 1,000 elements get 4 blocks of 256, and 24
  // threads too many.
  if (i < n) c[i] = a[i] + b[i];
}
