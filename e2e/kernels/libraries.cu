#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cuda/barrier>

namespace cg = cooperative_groups;
#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void tileSum(const int *in, int *out, int n) {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  int sum = cg::reduce(tile, GLOBAL_ID < n ? in[GLOBAL_ID] : 0, cg::plus<int>());
  if (tile.thread_rank() == 0) atomicAdd(out, sum);
}

__global__ void coalescedCount(const int *in, int *out, int n) {
  if (GLOBAL_ID >= n || in[GLOBAL_ID] <= 0) return;
  auto here = cg::coalesced_threads();
  int upTo = cg::inclusive_scan(here, 1);
  if (here.thread_rank() == here.size() - 1) atomicAdd(out, upTo);
}

__device__ int staged[512];
__global__ void gridReverse(const int *in, int *out, int n) {
  if (GLOBAL_ID < n) staged[GLOBAL_ID] = in[GLOBAL_ID];
  cg::this_grid().sync();
  if (GLOBAL_ID < n) out[GLOBAL_ID] = staged[n - 1 - GLOBAL_ID];
}

__global__ void cubSum(const double *in, double *out, int n) {
  using Reduce = cub::BlockReduce<double, 64>;
  __shared__ Reduce::TempStorage room;
  double sum = Reduce(room).Sum(GLOBAL_ID < n ? in[GLOBAL_ID] : 0);
  if (threadIdx.x == 0) atomicAdd(out, sum);
}

__global__ void cubScan(const int *in, int *out, int n) {
  using Scan = cub::BlockScan<int, 512>;
  __shared__ Scan::TempStorage room;
  int before;
  Scan(room).ExclusiveSum(threadIdx.x < n ? in[threadIdx.x] : 0, before);
  if (threadIdx.x < n) out[threadIdx.x] = before;
}

__global__ void cubRadixSort(const int *in, int *out, int n) {
  using Sort = cub::BlockRadixSort<int, 64, 5>;
  __shared__ Sort::TempStorage room;
  int keys[5], start = threadIdx.x * 5;
  for (int i = 0; i < 5; i++) keys[i] = start + i < n ? in[start + i] : INT_MAX;
  Sort(room).Sort(keys);
  for (int i = 0; i < 5 && start + i < n; i++) out[start + i] = keys[i];
}

struct Less {
  __device__ bool operator()(int a, int b) const { return a < b; }
};
__global__ void cubMergeSort(const int *in, int *out, int n) {
  using Sort = cub::WarpMergeSort<int, 10>;
  __shared__ Sort::TempStorage room;
  int keys[10], start = threadIdx.x * 10;
  for (int i = 0; i < 10; i++) keys[i] = start + i < n ? in[start + i] : INT_MAX;
  Sort(room).Sort(keys, Less());
  for (int i = 0; i < 10 && start + i < n; i++) out[start + i] = keys[i];
}

__global__ void asyncReverse(const int *in, int *out, int n) {
  __shared__ __align__(16) int tile[300];
  if (threadIdx.x < 75) __pipeline_memcpy_async(tile + 4 * threadIdx.x, in + 4 * threadIdx.x, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  if (threadIdx.x < n) out[threadIdx.x] = tile[n - 1 - threadIdx.x];
}

__global__ void barrierReverse(const int *in, int *out, int n) {
  __shared__ __align__(16) int tile[300];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  block.sync();
  cuda::memcpy_async(block, tile, in, sizeof tile, barrier);
  for (int turn = 0; turn < 3; turn++) {
    barrier.arrive_and_wait();
    int mine = tile[n - 1 - threadIdx.x];
    barrier.arrive_and_wait();
    out[threadIdx.x] = tile[threadIdx.x] = mine;
  }
}

__global__ void tensorMatmul(const float *in, float *out, int n) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half byRow[256], byColumn[16 * 24];
  for (int i = threadIdx.x; i < 256; i += 32) byRow[i] = byColumn[i % 16 * 24 + i / 16] = in[i];
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0);
  load_matrix_sync(a, byRow, 16);
  load_matrix_sync(b, byColumn, 24);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major);
}
