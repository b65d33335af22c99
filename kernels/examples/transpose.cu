// Transpose: a tile in shared memory lets reads and writes run along rows.
// Global memory is quick only when neighbouring threads touch neighbouring
// addresses.
__global__ void transpose(const float *matrix, float *flipped, int width,
                          int height) {
  // Shared memory has 32 banks. The spare column puts each element of a column
  // in a different one.
  __shared__ float tile[TILE][TILE + 1];
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE, x = threadIdx.x;

  // The block has fewer rows than the tile, so each thread moves several
  // elements.
  for (int y = threadIdx.y; y < TILE; y += ROWS) {
    if (top + y < height && left + x < width) {
      tile[y][x] = matrix[(top + y) * width + left + x];
    }
  }
  __syncthreads();
  for (int y = threadIdx.y; y < TILE; y += ROWS) {
    if (left + y < width && top + x < height) {
      flipped[(left + y) * height + top + x] = tile[x][y];
    }
  }
}
