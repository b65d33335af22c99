#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)
#define ALL 0xffffffff

__global__ void treeSum(const int *in, int *out, int n) {
  extern __shared__ int part[];
  int t = threadIdx.x;
  part[t] = GLOBAL_ID < n ? in[GLOBAL_ID] : 0;
  for (int s = 1; s < blockDim.x; s *= 2) {
    __syncthreads();
    if (t % (2 * s) == 0) part[t] += part[t + s];
  }
  if (t == 0) atomicAdd(out, part[0]);
}

// The last warp relies on running in step, as older code does.
__global__ void volatileSum(const int *in, int *out, int n) {
  __shared__ volatile int part[64];
  int t = threadIdx.x, sum = 0;
  for (int i = GLOBAL_ID; i < n; i += gridDim.x * 64) sum += in[i];
  part[t] = sum;
  __syncthreads();
  if (t < 32)
    for (int s = 32; s > 0; s /= 2) part[t] += part[t + s];
  if (t == 0) atomicAdd(out, part[0]);
}

__global__ void butterflyMax(const int *in, int *out, int n) {
  int v = GLOBAL_ID < n ? in[GLOBAL_ID] : INT_MIN;
  for (int s = 16; s > 0; s /= 2) v = max(v, __shfl_xor_sync(ALL, v, s));
  if (threadIdx.x % 32 == 7) atomicMax(out, v);
}

__global__ void reduxMin(const int *in, int *out, int n) {
  int v = __reduce_min_sync(ALL, GLOBAL_ID < n ? in[GLOBAL_ID] : INT_MAX);
  if (threadIdx.x % 32 == 0) atomicMin(out, v);
}

__global__ void doubleSum(const double *in, double *out, int n) {
  double v = GLOBAL_ID < n ? in[GLOBAL_ID] : 0;
  for (int s = 16; s > 0; s /= 2) v += __shfl_down_sync(ALL, v, s);
  if (threadIdx.x % 32 == 0) atomicAdd(out, v);
}

__device__ unsigned finished;
__device__ volatile int partials[64];
__global__ void lastBlockSum(const int *in, int *out, int n) {
  __shared__ int sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  if (GLOBAL_ID < n) atomicAdd(&sum, in[GLOBAL_ID]);
  __syncthreads();
  if (threadIdx.x != 0) return;
  partials[blockIdx.x] = sum;
  __threadfence();
  if (atomicInc(&finished, gridDim.x) == gridDim.x - 1)
    for (int b = 0; b < gridDim.x; b++) out[0] += partials[b];
}

__global__ void barrierCounts(const int *in, int *out, int n) {
  bool positive = GLOBAL_ID < n && in[GLOBAL_ID] > 0;
  int count = __syncthreads_count(positive);
  int all = __syncthreads_and(positive), any = __syncthreads_or(positive);
  if (threadIdx.x == 0 && any && !all) atomicAdd(out, count);
}

__device__ int lock;
__global__ void lockedSum(const int *in, int *out, int n) {
  if (GLOBAL_ID >= n) return;
  while (atomicCAS(&lock, 0, 1) != 0) {}
  *(volatile int *)out += in[GLOBAL_ID];
  __threadfence();
  atomicExch(&lock, 0);
}

__global__ void casFloatMax(const float *in, float *out, int n) {
  if (GLOBAL_ID >= n) return;
  int seen = __float_as_int(*out), assumed;
  do {
    assumed = seen;
    seen = atomicCAS((int *)out, assumed, __float_as_int(fmaxf(in[GLOBAL_ID], __int_as_float(assumed))));
  } while (seen != assumed);
}

// Each block waits for the one after it, so they must all be resident.
__device__ volatile int carry[65], published[65];
__global__ void chainedSum(const int *in, int *out, int n) {
  if (threadIdx.x != 0) return;
  int b = blockIdx.x, sum = 0;
  for (int i = b * blockDim.x; i < min(n, (b + 1) * blockDim.x); i++) sum += in[i];
  if (b + 1 < gridDim.x)
    while (!published[b + 1]) {}
  carry[b] = carry[b + 1] + sum;
  published[b] = 1;
  if (b == 0) *out = carry[0];
}

__global__ void warpScan(const int *in, int *out, int n) {
  int v = GLOBAL_ID < n ? in[GLOBAL_ID] : 0;
  for (int s = 1; s < 8; s *= 2) {
    int below = __shfl_up_sync(ALL, v, s, 8);
    if (threadIdx.x % 8 >= s) v += below;
  }
  if (GLOBAL_ID < n) out[GLOBAL_ID] = v;
}

__global__ void blellochScan(const int *in, int *out, int n) {
  __shared__ int s[512];
  int t = threadIdx.x;
  for (int i = t; i < 512; i += blockDim.x) s[i] = i < n ? in[i] : 0;
  for (int d = 1; d < 512; d *= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * d - 1;
    if (i < 512) s[i] += s[i - d];
  }
  if (t == 0) s[511] = 0;
  for (int d = 256; d > 0; d /= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * d - 1;
    if (i >= 512) continue;
    int left = s[i - d];
    s[i - d] = s[i];
    s[i] += left;
  }
  __syncthreads();
  for (int i = t; i < n; i += blockDim.x) out[i] = s[i];
}

__global__ void ballotCompact(const int *in, int *out, int n) {
  for (int base = 0, kept = 0; base < n; base += 32) {
    int i = base + threadIdx.x;
    bool keep = i < n && in[i] > 0;
    unsigned votes = __ballot_sync(ALL, keep);
    if (keep) out[kept + __popc(votes & ((1u << threadIdx.x) - 1))] = in[i];
    kept += __popc(votes);
  }
}

__global__ void shuffleInBranches(const int *in, int *out, int n) {
  int v = GLOBAL_ID < n ? in[GLOBAL_ID] : 0, got;
  if (threadIdx.x % 2) got = 2 * __shfl_sync(ALL, v, threadIdx.x - 1);
  else got = 3 + __shfl_sync(ALL, -v, threadIdx.x + 1);
  if (GLOBAL_ID < n) out[GLOBAL_ID] = got;
}

__global__ void sharedHistogram(const unsigned char *in, int *out, int n) {
  __shared__ int bins[16];
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  __syncthreads();
  if (GLOBAL_ID < n) atomicAdd(&bins[in[GLOBAL_ID] >> 4], 1);
  __syncthreads();
  if (threadIdx.x < 16) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

__global__ void matchHistogram(const unsigned char *in, int *out, int n) {
  unsigned here = __ballot_sync(ALL, GLOBAL_ID < n);
  if (GLOBAL_ID >= n) return;
  int bin = in[GLOBAL_ID] / 16;
  unsigned peers = __match_any_sync(here, bin);
  if (threadIdx.x % 32 == __ffs(peers) - 1) atomicAdd(&out[bin], __popc(peers));
}
