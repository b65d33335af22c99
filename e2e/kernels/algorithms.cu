#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)

__device__ void order(int &a, int &b) {
  int least = min(a, b);
  b = max(a, b);
  a = least;
}

__global__ void bitonicSort(const int *in, int *out, int n) {
  __shared__ int s[512];
  int t = threadIdx.x;
  s[t] = t < n ? in[t] : INT_MAX;
  for (int k = 2; k <= 512; k *= 2)
    for (int j = k / 2; j > 0; j /= 2) {
      __syncthreads();
      if ((t ^ j) > t) t & k ? order(s[t ^ j], s[t]) : order(s[t], s[t ^ j]);
    }
  __syncthreads();
  if (t < n) out[t] = s[t];
}

__global__ void oddEvenSort(const int *in, int *out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = in[i];
  for (int pass = 0; pass < n; pass++) {
    __syncthreads();
    int i = 2 * threadIdx.x + pass % 2;
    if (i + 1 < n) order(out[i], out[i + 1]);
  }
}

__global__ void rankSort(const int *in, int *out, int n) {
  int i = GLOBAL_ID, rank = 0;
  if (i >= n) return;
  for (int j = 0; j < n; j++) rank += in[j] < in[i] || (in[j] == in[i] && j < i);
  out[rank] = in[i];
}

__device__ void quicksort(int *a, int n) {
  if (n < 2) return;
  int split = 0;
  for (int i = 0; i < n; i++) {
    if (i < n - 1 && a[i] >= a[n - 1]) continue;
    int moved = a[i];
    a[i] = a[split];
    a[split++] = moved;
  }
  quicksort(a, split - 1);
  quicksort(a + split, n - split);
}

__global__ void recursiveSort(const int *in, int *out, int n) {
  int own[10], start = GLOBAL_ID * 10;
  if (start >= n) return;
  for (int i = 0; i < 10; i++) own[i] = in[start + i];
  quicksort(own, 10);
  for (int i = 0; i < 10; i++) out[start + i] = own[i];
}

__device__ __noinline__ int fibonacci(int k) {
  int pair[2] = {k - 1, k - 2};
  return k < 2 ? k : fibonacci(pair[k % 2]) + fibonacci(pair[1 - k % 2]);
}
__device__ int negate(int x) { return -x; }
__device__ int square(int x) { return x * x; }
__device__ int (*const table[])(int) = {negate, square, fibonacci};

__global__ void functionPointers(const int *in, int *out, int n) {
  if (GLOBAL_ID < n) out[GLOBAL_ID] = table[GLOBAL_ID % 3](abs(in[GLOBAL_ID]) % 11);
}

struct Shape {
  int side;
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  __device__ int area() const override { return side * side; }
};
struct Triangle : Shape {
  __device__ int area() const override { return side * side / 2; }
};

__global__ void virtualCalls(const int *in, int *out, int n) {
  if (GLOBAL_ID >= n) return;
  Shape *shape = GLOBAL_ID % 2 ? (Shape *)new Square : new Triangle;
  shape->side = in[GLOBAL_ID];
  out[GLOBAL_ID] = shape->area();
  delete shape;
}

__global__ void stackMachine(const int *in, int *out, int n) {
  if (GLOBAL_ID >= n) return;
  int value = 1;
  for (int step = 0; step < 6; step++) switch (in[(GLOBAL_ID + step) % n] & 7) {
      case 0: value += 7; break;
      case 1: value *= 3; break;
      case 2: value ^= 0x55; break;
      case 3: value >>= 1; break;
      case 4: value = -value; break;
      case 5: value /= 3; break;
      case 6: value %= 5; break;
    }
  out[GLOBAL_ID] = value;
}

__global__ void collatz(const int *in, int *out, int n) {
  if (GLOBAL_ID >= n) return;
  for (long long x = abs(in[GLOBAL_ID]) + 1; x != 1; out[GLOBAL_ID]++) x = x % 2 ? 3 * x + 1 : x / 2;
}

__global__ void hash64(const int *in, unsigned long long *out, int n) {
  if (GLOBAL_ID >= n) return;
  unsigned long long h = in[GLOBAL_ID];
  for (int round = 0; round < 3; round++) h = (h ^ (h >> (29 + in[round] % 4))) * 0x9e3779b97f4a7c15ull;
  out[GLOBAL_ID] = h % 1000000007000000009ull;
}

__device__ int slots[1024];
__global__ void distinctByHashing(const int *in, int *out, int n) {
  if (GLOBAL_ID >= n) return;
  int key = in[GLOBAL_ID] + 1000, found;
  for (unsigned at = key * 2654435761u >> 22; (found = atomicCAS(&slots[at], 0, key)) && found != key;) at = (at + 1) % 1024;
  if (!found) atomicAdd(out, 1);
}

__global__ void editDistance(const unsigned char *in, int *out, int n) {
  __shared__ short cost[65][65];
  int row = threadIdx.x + 1;
  cost[row][0] = cost[0][row] = row;
  cost[0][0] = 0;
  for (int diagonal = 2; diagonal <= 128; diagonal++) {
    __syncthreads();
    int col = diagonal - row;
    if (col < 1 || col > 64) continue;
    int differs = in[row - 1] % 4 != in[63 + col] % 4;
    cost[row][col] = min(cost[row - 1][col - 1] + differs, 1 + min(cost[row - 1][col], cost[row][col - 1]));
  }
  if (row == 64) *out = cost[64][64];
}

__global__ void reversePixels(const uchar4 *in, uchar4 *out, int n) {
  if (GLOBAL_ID >= n / 4) return;
  uchar4 p = in[GLOBAL_ID];
  out[GLOBAL_ID] = make_uchar4(p.w, p.z, p.y, p.x);
}
