// Density of a CSV file: each pixel adds up a small bump for every row.
// This is a kernel density estimate. The launch reads two columns of
// spiral.csv, and asks it for its number of rows. The map covers -3 to 3 across
// and -2 to 2 up.
kernel void estimate(global const float2 *samples, global float *density, int n,
                     int width, int height, float bandwidth) {
  int col = get_global_id(0), row = get_global_id(1);
  if (col >= width || row >= height) return;

  // A work-item gathers for its pixel. If it scattered a sample instead, it
  // would need atomics.
  float2 at = (float2)(6.0f * col / width - 3, 2 - 4.0f * row / height);
  float sum = 0;
  for (int k = 0; k < n; k++) {
    float2 gap = (samples[k] - at) / bandwidth;
    sum += exp(-dot(gap, gap) / 2);
  }
  density[row * width + col] = sum / (n * 2 * M_PI_F * bandwidth * bandwidth);
}
