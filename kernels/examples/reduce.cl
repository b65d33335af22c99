// Sum an array: a tree in shared memory, then one atomic for each block.
kernel void reduce(global const int *values, global int *total, int n) {
  local int partial[BLOCK];
  int t = get_local_id(0), i = get_global_id(0);
  partial[t] = i < n ? values[i] : 0;

  // Each round folds the upper half onto the lower, so BLOCK must be a power of
  // two.
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    // Outside the "if", because every work-item must reach it.
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < stride) partial[t] += partial[t + stride];
  }
  // With a plain +=, two groups could read the same old total, and one sum
  // would be lost.
  if (t == 0) atomic_add(total, partial[0]);
}
