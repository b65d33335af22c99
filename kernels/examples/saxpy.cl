// Scale and add: one thread for each element.
// Press Ctrl+Enter to run. Then try removing the "if", or changing + to -.
kernel void saxpy(float a, global const float *x, global const float *y,
                  global float *out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = a * x[i] + y[i];
  if (i < 3) printf("thread %d wrote %.1f\n", i, out[i]);
}
