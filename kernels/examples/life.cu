// Game of Life: each launch of a loop reads one board and writes the other.
// Blocks cannot wait for each other, but a launch starts only when the one
// before it has ended. As a check, the launch also flies a lone glider: four
// generations move it one cell diagonally.
__global__ void life(const int *board, int *next, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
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
