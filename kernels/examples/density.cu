// Density of a CSV file: each pixel adds up a small bump for every row.
// This is a kernel density estimate. The launch reads two columns of
// spiral.csv, and asks it for its number of rows. The map covers -3 to 3 across
// and -2 to 2 up.
__global__ void estimate(const float2 *samples, float *density, int n,
                         int width, int height, float bandwidth) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= width || row >= height) return;

  // A thread gathers for its pixel. If it scattered a sample instead, it would
  // need atomics.
  float x = 6.0f * col / width - 3, y = 2 - 4.0f * row / height;
  float sum = 0;
  for (int k = 0; k < n; k++) {
    float dx = (samples[k].x - x) / bandwidth;
    float dy = (samples[k].y - y) / bandwidth;
    sum += expf(-(dx * dx + dy * dy) / 2);
  }
  float area = 2 * 3.14159265f * bandwidth * bandwidth;
  density[row * width + col] = sum / (n * area);
}
