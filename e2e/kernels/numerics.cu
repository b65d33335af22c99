#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)

__constant__ float weights[3] = {0.25f, 0.5f, 0.25f};
__global__ void haloBlur(const float *in, float *out, int n) {
  __shared__ float tile[66];
  int i = GLOBAL_ID, t = threadIdx.x;
  for (int k = t; k < 66; k += 64) tile[k] = in[min(max(i - t + k - 1, 0), n - 1)];
  __syncthreads();
  if (i < n)
    for (int k = 0; k < 3; k++) out[i] += weights[k] * tile[t + k];
}

__global__ void laplacian(const float *in, float *out, int n) {
  int x = threadIdx.x, y = threadIdx.y + 5 * blockIdx.z, i = y * 20 + x;
  if (x > 0 && x < 19 && y > 0 && y < 14) out[i] = in[i - 1] + in[i + 1] + in[i - 20] + in[i + 20] - 4 * in[i];
}

__global__ void transpose(const float *in, float *out, int n) {
  __shared__ float tile[15][21];
  int flat = threadIdx.y * 20 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[flat];
  __syncthreads();
  out[flat] = tile[flat % 15][flat / 15];
}

__global__ void registerMatmul(const float *in, float *out, int n) {
  int row = threadIdx.x / 8 * 2, col = threadIdx.x % 8 * 2;
  float sums[2][2] = {};
  for (int k = 0; k < 16; k++)
    for (int i = 0; i < 4; i++) sums[i / 2][i % 2] += in[(row + i / 2) * 16 + k] * in[k * 16 + col + i % 2];
  for (int i = 0; i < 4; i++) out[(row + i / 2) * 16 + col + i % 2] = sums[i / 2][i % 2];
}

__global__ void nBody(const float4 *in, float4 *out, int n) {
  if (GLOBAL_ID >= n / 4) return;
  float4 me = in[GLOBAL_ID], pull = {0, 0, 0, 0};
  for (int j = 0; j < n / 4; j++) {
    float4 o = __ldg(in + j);
    float dx = o.x - me.x, dy = o.y - me.y, dz = o.z - me.z;
    float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.1f), s = o.w * inverse * inverse * inverse;
    pull.x += dx * s, pull.y += dy * s, pull.z += dz * s;
  }
  out[GLOBAL_ID] = pull;
}

__global__ void fft(const float *in, float2 *out, int n) {
  __shared__ float2 s[128];
  int t = threadIdx.x;
  for (int i = t; i < 128; i += 64) s[__brev(i) >> 25] = make_float2(in[i], 0);
  for (int span = 1; span < 128; span *= 2) {
    __syncthreads();
    int k = t % span, i = 2 * (t - k) + k;
    float sine, cosine;
    sincospif(-float(k) / span, &sine, &cosine);
    float2 a = s[i], b = s[i + span], w = {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
    s[i] = {a.x + w.x, a.y + w.y};
    s[i + span] = {a.x - w.x, a.y - w.y};
  }
  __syncthreads();
  for (int i = t; i < 128; i += 64) out[i] = s[i];
}

// Row r has r % 40 entries, in columns 7k + r. A warp takes each row.
__global__ void sparseRows(const float *in, float *out, int n) {
  for (int row = GLOBAL_ID / 32; row < n; row += gridDim.x * blockDim.x / 32) {
    float sum = 0;
    for (int k = threadIdx.x % 32; k < row % 40; k += 32) sum += (k + 1) * in[(7 * k + row) % n];
    for (int s = 16; s > 0; s /= 2) sum += __shfl_xor_sync(0xffffffff, sum, s);
    out[row] = sum;
  }
}

__global__ void softmax(const float *in, float *out, int n) {
  float top = -INFINITY, total = 0;
  for (int i = threadIdx.x; i < n; i += 32) top = fmaxf(top, in[i]);
  for (int s = 16; s > 0; s /= 2) top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, s));
  for (int i = threadIdx.x; i < n; i += 32) total += __expf(in[i] - top);
  for (int s = 16; s > 0; s /= 2) total += __shfl_xor_sync(0xffffffff, total, s);
  for (int i = threadIdx.x; i < n; i += 32) out[i] = n * expf(in[i] - top) / total;
}

template <class T> __device__ T maths(int which, T x) {
  switch (which % 20) {
    case 0: return sin(x * 1048576);
    case 1: return cos(x * 17179869184);
    case 2: return tan(x);
    case 3: return exp(x);
    case 4: return log(fabs(x));
    case 5: return pow(fabs(x), x);
    case 6: return atan2(x, T(0.5));
    case 7: return asin(x / 4);
    case 8: return tanh(x);
    case 9: return cbrt(x);
    case 10: return hypot(x, T(3));
    case 11: return fmod(x * 64, T(0.75));
    case 12: return log1p(fabs(x));
    case 13: return erf(x) + erfc(x);
    case 14: return tgamma(fabs(x) + 1) / tgamma(fabs(x));
    case 15: return round(x * 8);
    case 16: return ldexp(x, 5);
    case 17: return sinh(x);
    case 18: return normcdfinv(normcdf(x));
    default: return sqrt(fabs(x)) / x;
  }
}
__global__ void singleMaths(const float *in, float *out, int n) {
  if (GLOBAL_ID < n) out[GLOBAL_ID] = maths(GLOBAL_ID, in[GLOBAL_ID]);
}
__global__ void doubleMaths(const double *in, double *out, int n) {
  if (GLOBAL_ID < n) out[GLOBAL_ID] = maths(GLOBAL_ID, in[GLOBAL_ID]);
}

__global__ void halfAndBfloat(const float *in, float *out, int n) {
  if (GLOBAL_ID >= n) return;
  float x = in[GLOBAL_ID];
  half2 pair = __hfma2(__floats2half2_rn(x, 2), __float2half2_rn(3), __floats2half2_rn(1, x));
  __nv_bfloat16 brain = __float2bfloat16(x);
  out[GLOBAL_ID] = __low2float(pair) + float(__hmax(pair.y, hexp(half(x)))) + float(brain * brain + brain);
}
