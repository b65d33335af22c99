// Distance matrix: one thread for each pair of points.
// The points lie along a looping curve. Dark spots off the diagonal are where
// it meets itself.
__global__ void distances(const float *points, float *matrix, int n, int dims) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || col >= n) return;

  float sum = 0;
  for (int k = 0; k < dims; k++) {
    float gap = points[row * dims + k] - points[col * dims + k];
    sum += gap * gap;
  }
  // x runs along a row, so that neighbouring threads write neighbouring
  // elements.
  matrix[row * n + col] = sqrtf(sum);
}
