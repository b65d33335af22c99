// Distance matrix: one thread for each pair of points.
// The points lie along a looping curve. Dark spots off the diagonal are where
// it meets itself.
kernel void distances(global const float *points, global float *matrix, int n,
                      int dims) {
  int col = get_global_id(0), row = get_global_id(1);
  if (row >= n || col >= n) return;

  float sum = 0;
  for (int k = 0; k < dims; k++) {
    float gap = points[row * dims + k] - points[col * dims + k];
    sum += gap * gap;
  }
  // Dimension 0 runs along a row, so that neighbouring work-items write
  // neighbouring elements.
  matrix[row * n + col] = sqrt(sum);
}
