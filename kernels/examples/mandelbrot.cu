// Mandelbrot set: threads that loop for different lengths of time.
// The 32 threads of a warp move in step, so each warp takes as long as its
// slowest pixel. As a check, the launch also tries 15 points such as 1 + i,
// which can be worked out on paper.
__global__ void mandelbrot(int *counts, int width, int height, float2 centre,
                           float pixel, int limit) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float2 c = {centre.x + (x - width / 2) * pixel,
              centre.y - (y - height / 2) * pixel};
  float2 z = {0, 0};
  int count = 0;
  // Repeat z = z * z + c. Once |z| passes 2, it never comes back.
  while (count < limit && z.x * z.x + z.y * z.y <= 4) {
    z = {z.x * z.x - z.y * z.y + c.x, 2 * z.x * z.y + c.y};
    count++;
  }
  counts[y * width + x] = count;
}
