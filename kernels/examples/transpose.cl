// Transpose: a tile in shared memory lets reads and writes run along rows.
// Global memory is quick only when neighbouring work-items touch neighbouring
// addresses.
kernel void transpose(global const float *matrix, global float *flipped,
                      int width, int height) {
  // Local memory is split into banks. The spare column spreads each column over
  // all of them.
  local float tile[TILE][TILE + 1];
  int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  int x = get_local_id(0);

  // The group has fewer rows than the tile, so each work-item moves several
  // elements.
  for (int y = get_local_id(1); y < TILE; y += ROWS) {
    if (top + y < height && left + x < width) {
      tile[y][x] = matrix[(top + y) * width + left + x];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = get_local_id(1); y < TILE; y += ROWS) {
    if (left + y < width && top + x < height) {
      flipped[(left + y) * height + top + x] = tile[x][y];
    }
  }
}
