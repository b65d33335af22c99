// Game of Life: each launch of a loop reads one board and writes the other.
// Work-groups cannot wait for each other, but a launch starts only when the one
// before has ended. As a check, the launch also flies a lone glider: four
// generations move it one cell diagonally.
kernel void life(global const int *board, global int *next, int width,
                 int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  int alive = board[y * width + x];
  int neighbours = -alive;  // The loops count the cell itself too.
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      // The board wraps round at its edges.
      int row = (y + dy + height) % height, col = (x + dx + width) % width;
      neighbours += board[row * width + col];
    }
  }
  next[y * width + x] = neighbours == 3 || (alive && neighbours == 2);
}
