// Histogram: each block counts in shared memory, then adds to the total.
// Atomics on one address take turns. A copy for each work-group keeps those
// queues short.
kernel void histogram(global const int *values, global uint *counts, int n) {
  local uint ours[BINS];  // Local memory starts as rubbish.
  int t = get_local_id(0), size = get_local_size(0);
  for (int bin = t; bin < BINS; bin += size) ours[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    atomic_inc(&ours[values[i]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int bin = t; bin < BINS; bin += size) {
    atomic_add(&counts[bin], ours[bin]);
  }
}
