// Running totals: a loop of launches that swaps two buffers.
// After pass k, each element holds the sum of the 2^(k+1) elements that end at it.
__global__ void scan(const int *current, int *next, int reach, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) next[i] = current[i] + (i >= reach ? current[i - reach] : 0);
}
