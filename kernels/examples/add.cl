// Add two vectors: the loop is gone, and each thread does one turn of it.
kernel void add(global const float *a, global const float *b, global float *c,
                int n) {
  int i = get_global_id(0);

  // Work-items come in whole groups: 1,000 elements get 4 groups of 256, and 24
  // items too many.
  if (i < n) c[i] = a[i] + b[i];
}
