// Monte Carlo pi: every thread throws darts with random numbers of its own.
// A quarter circle covers pi / 4 of its square. Four times the darts give half
// the spread.

// A PCG generator: a simple step, then a scramble that hides its pattern.
uint next_bits(uint *state) {
  *state = *state * 747796405u + 2891336453u;
  uint bits = ((*state >> ((*state >> 28) + 4)) ^ *state) * 277803737u;
  return (bits >> 22) ^ bits;
}

// In [0, 1). A float holds 24 bits.
float next_float(uint *state) { return (next_bits(state) >> 8) / 16777216.0f; }

kernel void estimate(global float *estimates, global uint *hits, int darts) {
  uint i = get_global_id(0);
  uint seed = i, state = next_bits(&seed);  // Neighbours start far apart.

  uint inside = 0;
  for (int dart = 0; dart < darts; dart++) {
    float x = next_float(&state), y = next_float(&state);
    if (x * x + y * y < 1) inside++;
  }
  estimates[i] = 4.0f * inside / darts;
  atomic_add(hits, inside);  // Once for each work-item, not once for each dart.
}
