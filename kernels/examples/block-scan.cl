// Scan in one block: Blelloch's prefix sum goes up a tree and back down.
// It takes about 2n additions, where "Running totals" takes n log n. Each
// work-group scans one row of N values with N / 2 work-items, and each element
// gets the sum of those before it.
kernel void scan(global const int *values, global int *before) {
  local int tree[N];
  int t = get_local_id(0), start = get_group_id(0) * N;
  for (int i = t; i < N; i += N / 2) tree[i] = values[start + i];

  // Up: the last element of each stretch of 2, then 4, then 8... gets the sum
  // of that stretch.
  for (int span = 1; span < N; span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int right = (t + 1) * 2 * span - 1;
    if (right < N) tree[right] += tree[right - span];
  }
  if (t == 0) tree[N - 1] = 0;

  // Down: a stretch hands what lies before it to its left half, and adds that
  // half for its right.
  for (int span = N / 2; span > 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int right = (t + 1) * 2 * span - 1;
    if (right < N) {
      int left_sum = tree[right - span];
      tree[right - span] = tree[right];
      tree[right] += left_sum;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = t; i < N; i += N / 2) before[start + i] = tree[i];
}
