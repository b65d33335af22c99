// Grid-stride loop: a grid of any size covers an array of any size.
// Each work-item jumps ahead by the global size. Neighbouring items still touch
// neighbouring elements, which a GPU fetches together. Slide "blocks" and watch
// "owner".
kernel void square(global float *values, global int *owner, int n) {
  int first = get_global_id(0);
  int stride = get_global_size(0);

  for (int i = first; i < n; i += stride) {
    values[i] *= values[i];
    owner[i] = first;
  }
}
