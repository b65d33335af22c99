// Multiply matrices: each thread takes one row of a times one column of b.
// It is simple and it wastes bandwidth: every input is fetched n times. See the
// tiled version.
kernel void matmul(global const float *a, global const float *b,
                   global float *c, int n) {
  int col = get_global_id(0), row = get_global_id(1);
  if (row >= n || col >= n) return;

  // The sum stays in private memory, and goes to global memory once.
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}
