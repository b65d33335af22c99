// Moving average: a block loads its stretch of a signal once, with a halo.
// The halo is what the outermost work-items need from the neighbouring
// stretches.
kernel void average(global const float *noisy, global float *smoothed, int n,
                    int radius) {
  local float tile[HALO + BLOCK + HALO];
  int t = get_local_id(0), start = get_group_id(0) * BLOCK;

  // There are more slots than work-items, so some load two. Past an end, the
  // end stands in.
  for (int slot = t; slot < BLOCK + 2 * HALO; slot += BLOCK) {
    tile[slot] = noisy[clamp(start - HALO + slot, 0, n - 1)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Spare work-items leave only now: all of a group must reach a barrier.
  if (start + t >= n) return;
  float sum = 0;
  for (int k = -radius; k <= radius; k++) sum += tile[HALO + t + k];
  smoothed[start + t] = sum / (2 * radius + 1);
}
