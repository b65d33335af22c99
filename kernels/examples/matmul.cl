// Multiply matrices in tiles: a block stages squares in shared memory.
// A value that one work-item loads is used by TILE of them, so global traffic
// falls TILE times.
kernel void matmul(global const float *a, global const float *b,
                   global float *c, int n) {
  local float tileA[TILE][TILE], tileB[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1);
  int col = get_global_id(0), row = get_global_id(1);

  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    // Where a tile hangs over the edge it gets zeros, which add nothing.
    tileA[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    tileB[y][x] = col < n && start + y < n ? b[(start + y) * n + col] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);  // Nobody reads a tile until it is full.
    for (int k = 0; k < TILE; k++) sum += tileA[y][k] * tileB[k][x];
    // Nobody refills a tile that is still being read.
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < n && col < n) c[row * n + col] = sum;
}
