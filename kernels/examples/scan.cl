// Running totals: a prefix sum turns coin flips into a random walk.
// It looks serial, yet log2(n) launches do it. The reach doubles each time, and
// afterwards each element holds the sum of the 2 * reach elements that end at
// it.
kernel void scan(global const int *current, global int *next, int reach,
                 int n) {
  int i = get_global_id(0);
  if (i < n) next[i] = current[i] + (i >= reach ? current[i - reach] : 0);
}
