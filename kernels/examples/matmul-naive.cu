// Multiply matrices: each thread takes one row of a times one column of b.
// It is simple and it wastes bandwidth: every input is fetched n times. See the
// tiled version.
__global__ void matmul(const float *a, const float *b, float *c, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || col >= n) return;

  // The sum stays in a register, and goes to memory once.
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}
