__global__ void saxpy(const float *a, const float *b, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2.5f * a[i] + b[i];
}

__global__ void matmul(const float *a, const float *b, float *out, int n) {
  __shared__ float tileA[16][16], tileB[16][16];
  int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    tileA[y][x] = a[row * n + start + x];
    tileB[y][x] = b[(start + y) * n + col];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  out[row * n + col] = sum;
}

__global__ void reduce(const float *a, const float *b, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = a[i];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  if (i % 32 == 0) out[i / 32] = sum;
}

__global__ void mandelbrot(const float *a, const float *b, float *out, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float re = 3.0f * col / n - 2, im = 3.0f * row / n - 1.5f, x = 0, y = 0;
  int steps = 0;
  for (; steps < 256 && x * x + y * y < 4; steps++) {
    float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  out[row * n + col] = steps;
}
