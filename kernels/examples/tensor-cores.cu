// Tensor cores: a warp multiplies whole tiles of half-precision numbers.
// A fragment is a tile spread over the registers of a warp, so all 32 threads
// make each call together. Here a block is one warp, and makes one tile of c. n
// must be a multiple of 16.
#include <mma.h>
using namespace nvcuda;

__global__ void matmul(const half *a, const half *b, float *c, int n) {
  int row = blockIdx.y * 16, col = blockIdx.x * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> tileA;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> tileB;
  // Floats, to keep long sums accurate.
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);

  for (int k = 0; k < n; k += 16) {
    // n is the distance from row to row.
    wmma::load_matrix_sync(tileA, a + row * n + k, n);
    wmma::load_matrix_sync(tileB, b + k * n + col, n);
    wmma::mma_sync(sum, tileA, tileB, sum);  // sum = tileA * tileB + sum
  }
  wmma::store_matrix_sync(c + row * n + col, sum, n, wmma::mem_row_major);
}
