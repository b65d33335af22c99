// Monte Carlo pi: every thread throws darts with random numbers of its own.
// A quarter circle covers pi / 4 of its square. Four times the darts give half
// the spread.

// A PCG generator: a simple step, then a scramble that hides its pattern.
__device__ unsigned nextBits(unsigned &state) {
  state = state * 747796405u + 2891336453u;
  unsigned bits = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
  return (bits >> 22) ^ bits;
}

// In [0, 1). A float holds 24 bits.
__device__ float uniform(unsigned &state) {
  return (nextBits(state) >> 8) / 16777216.0f;
}

__global__ void estimate(float *estimates, unsigned *hits, int darts) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned seed = i, state = nextBits(seed);  // Neighbours start far apart.

  unsigned inside = 0;
  for (int dart = 0; dart < darts; dart++) {
    float x = uniform(state), y = uniform(state);
    if (x * x + y * y < 1) inside++;
  }
  estimates[i] = 4.0f * inside / darts;
  atomicAdd(hits, inside);  // Once for each thread, not once for each dart.
}
