// Hello, threads: every thread runs the same code and finds out who it is.
// The launch starts a grid of blocks, each with the same number of threads.
// A GPU runs them in any order, so the lines may come out shuffled.
__global__ void hello(int *who) {
  int block = blockIdx.x, thread = threadIdx.x;
  printf("Hello from thread %d of block %d\n", thread, block);

  // Skipping the threads of all earlier blocks gives an index that no other
  // thread has.
  int i = block * blockDim.x + thread;
  who[i] = 100 * block + thread;
}
