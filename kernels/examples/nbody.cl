// N-body gravity: every star pulls on every other, a tile of stars at a time.
// The stars share a total mass of 1. As a check, the launch also runs a pair in
// a circular orbit.
kernel void accelerate(global const float2 *stars, global float2 *speeds, int n,
                       float dt, float soft) {
  local float2 tile[BLOCK];
  int t = get_local_id(0), i = get_global_id(0);
  // Spare work-items stay, to load tiles and reach barriers.
  float2 here = stars[min(i, n - 1)];
  float2 pull = 0;

  for (int start = 0; start < n; start += BLOCK) {
    if (start + t < n) tile[t] = stars[start + t];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < min(BLOCK, n - start); k++) {
      float2 gap = tile[k] - here;
      // Softening keeps close passes finite, and a star's pull on itself zero.
      float inverse = rsqrt(dot(gap, gap) + soft * soft);
      pull += gap * (inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < n) speeds[i] += pull * dt / n;
}

// A launch of its own, so that no star moves while another work-group still
// reads its place.
kernel void drift(global float2 *stars, global const float2 *speeds, int n,
                  float dt) {
  int i = get_global_id(0);
  if (i < n) stars[i] += speeds[i] * dt;
}
