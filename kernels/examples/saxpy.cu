// Scale and add: one thread for each element.
// Press Ctrl+Enter to run. Then try removing the "if", or changing + to -.
__global__ void saxpy(float a, const float *x, const float *y, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i] + y[i];
  if (i < 3) printf("thread %d wrote %.1f\n", i, out[i]);
}
