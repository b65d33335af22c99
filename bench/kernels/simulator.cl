kernel void saxpy(global const float *a, global const float *b, global float *out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = 2.5f * a[i] + b[i];
}

kernel void matmul(global const float *a, global const float *b, global float *out, int n) {
  local float tileA[16][16], tileB[16][16];
  int x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    tileA[y][x] = a[row * n + start + x];
    tileB[y][x] = b[(start + y) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++) sum += tileA[y][k] * tileB[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + col] = sum;
}

// OpenCL 1.2 has no shuffles, so the same tree goes through local memory.
kernel void reduce(global const float *a, global const float *b, global float *out, int n) {
  local float sums[256];
  int i = get_global_id(0), t = get_local_id(0);
  sums[t] = a[i];
  for (int step = 16; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t % 32 < step) sums[t] += sums[t + step];
  }
  if (i % 32 == 0) out[i / 32] = sums[t];
}

kernel void mandelbrot(global const float *a, global const float *b, global float *out, int n) {
  int col = get_global_id(0), row = get_global_id(1);
  float re = 3.0f * col / n - 2, im = 3.0f * row / n - 1.5f, x = 0, y = 0;
  int steps = 0;
  for (; steps < 256 && x * x + y * y < 4; steps++) {
    float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  out[row * n + col] = steps;
}
