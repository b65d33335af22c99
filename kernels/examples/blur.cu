// Blur: each pixel becomes the average of the square around it.
// The result needs its own buffer. In place, a thread would read pixels that
// others had changed.
__global__ void blur(const float *sharp, float *blurred, int width, int height,
                     int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float sum = 0;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      // Past an edge, the nearest pixel stands in.
      int col = min(max(x + dx, 0), width - 1);
      int row = min(max(y + dy, 0), height - 1);
      sum += sharp[row * width + col];
    }
  }
  int side = 2 * radius + 1;
  blurred[y * width + x] = sum / (side * side);
}
