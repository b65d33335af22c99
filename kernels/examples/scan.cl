// Running totals: a loop of launches that swaps two buffers.
// After pass k, each element holds the sum of the 2^(k+1) elements that end at it.
kernel void scan(global const int *current, global int *next, int reach, int n) {
  int i = get_global_id(0);
  if (i < n) next[i] = current[i] + (i >= reach ? current[i - reach] : 0);
}
