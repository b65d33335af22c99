// Bitonic sort: a fixed pattern of swaps that sorts any data.
// Runs of 2, then 4, then 8... are sorted up and down by turns. A rising run
// and a falling one merge by comparing across a gap that halves with each
// launch. n must be a power of two.
kernel void compare(global int *keys, int run, int gap, int n) {
  int i = get_global_id(0);
  int partner = i ^ gap;
  // One work-item looks after each pair, so there is no race.
  if (i >= n || partner < i) return;

  int low = min(keys[i], keys[partner]), high = max(keys[i], keys[partner]);
  bool rising = (i & run) == 0;
  keys[i] = rising ? low : high;
  keys[partner] = rising ? high : low;
}
