// N-body gravity: every star pulls on every other, a tile of stars at a time.
// The stars share a total mass of 1. As a check, the launch also runs a pair in
// a circular orbit.
__global__ void accelerate(const float2 *stars, float2 *speeds, int n, float dt,
                           float soft) {
  __shared__ float2 tile[BLOCK];
  int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  // Spare threads stay, to load tiles and reach barriers.
  float2 here = stars[min(i, n - 1)];
  float2 pull = {0, 0};

  for (int start = 0; start < n; start += BLOCK) {
    if (start + t < n) tile[t] = stars[start + t];
    __syncthreads();
    for (int k = 0; k < min(BLOCK, n - start); k++) {
      float dx = tile[k].x - here.x, dy = tile[k].y - here.y;
      // Softening keeps close passes finite, and a star's pull on itself zero.
      float inverse = rsqrtf(dx * dx + dy * dy + soft * soft);
      float strength = inverse * inverse * inverse;
      pull = {pull.x + dx * strength, pull.y + dy * strength};
    }
    __syncthreads();
  }
  if (i < n) {
    speeds[i] = {speeds[i].x + pull.x * dt / n, speeds[i].y + pull.y * dt / n};
  }
}

// A launch of its own, so that no star moves while another block still reads
// its place.
__global__ void drift(float2 *stars, const float2 *speeds, int n, float dt) {
  int i = blockIdx.x * BLOCK + threadIdx.x;
  if (i < n) {
    stars[i] = {stars[i].x + speeds[i].x * dt, stars[i].y + speeds[i].y * dt};
  }
}
