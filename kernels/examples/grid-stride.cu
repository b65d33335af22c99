// Grid-stride loop: a grid of any size covers an array of any size.
// Each thread jumps ahead by the size of the whole grid. Neighbouring threads
// still touch neighbouring elements, which a GPU fetches together. Slide
// "blocks" and watch "owner".
__global__ void square(float *values, int *owner, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;

  for (int i = first; i < n; i += stride) {
    values[i] *= values[i];
    owner[i] = first;
  }
}
