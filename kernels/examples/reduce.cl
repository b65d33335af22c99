// Sum an array: a tree in shared memory, then one atomic for each block.
kernel void reduce(global const int *values, global int *total, int n) {
  local int partial[BLOCK];
  int t = get_local_id(0), i = get_global_id(0);
  partial[t] = i < n ? values[i] : 0;

  // Each round halves the threads that still have work.
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) atomic_add(total, partial[0]);
}
