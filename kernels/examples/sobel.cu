// Find edges: the Sobel filter measures how steeply brightness changes.
// Constant memory suits small tables that all threads read at the same place at
// the same time.
__constant__ float WEIGHTS[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};

// The picture has a border one pixel wide, so every window of 3 x 3 lies inside
// it.
__global__ void sobel(const float *picture, float *edges, int width,
                      int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float across = 0, down = 0;
  for (int row = 0; row < 3; row++) {
    for (int col = 0; col < 3; col++) {
      float pixel = picture[(y + row) * (width + 2) + x + col];
      across += WEIGHTS[row][col] * pixel;
      down += WEIGHTS[col][row] * pixel;  // The same table, transposed.
    }
  }
  edges[y * width + x] = hypotf(across, down);
}
