// Multiply matrices in tiles: a block stages squares in shared memory.
// A value that one thread loads is used by TILE threads, so global traffic
// falls TILE times.
__global__ void matmul(const float *a, const float *b, float *c, int n) {
  __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int col = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;

  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    // Where a tile hangs over the edge it gets zeros, which add nothing.
    tileA[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    tileB[y][x] = col < n && start + y < n ? b[(start + y) * n + col] : 0;
    __syncthreads();  // Nobody reads a tile until it is full.
    for (int k = 0; k < TILE; k++) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();  // Nobody refills a tile that is still being read.
  }
  if (row < n && col < n) c[row * n + col] = sum;
}
