// Blur: each pixel becomes the average of the square around it.
// The result needs its own buffer. In place, a work-item would read pixels that
// others had changed.
kernel void blur(global const float *sharp, global float *blurred, int width,
                 int height, int radius) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  float sum = 0;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      // Past an edge, the nearest pixel stands in.
      int col = clamp(x + dx, 0, width - 1);
      int row = clamp(y + dy, 0, height - 1);
      sum += sharp[row * width + col];
    }
  }
  int side = 2 * radius + 1;
  blurred[y * width + x] = sum / (side * side);
}
