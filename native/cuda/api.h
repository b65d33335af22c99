// The part of the CUDA driver API that Lanewise calls, declared here so that building needs no
// toolkit. testing/check_cuda_abi.cc holds each declaration, and its symbol, against cuda.h.
#pragma once

#include <cstddef>
#include <string>

struct CUctx_st;
struct CUmod_st;
struct CUfunc_st;
struct CUevent_st;
struct CUstream_st;
struct CUuuid_st;

namespace lanewise::cuda {

using ContextId = CUctx_st*;
using ModuleId = CUmod_st*;
using FunctionId = CUfunc_st*;
using EventId = CUevent_st*;
using StreamId = CUstream_st*;
using Address = unsigned long long;

// A name, the exact symbol that cuda.h maps it to, and its parameters. All return a status.
// The highest suffix is not always the right one: cuCtxSynchronize_v2 has another signature.
// clang-format off
#define LANEWISE_CUDA_FUNCTIONS(X) \
  X(cuInit, cuInit, unsigned) \
  X(cuGetErrorName, cuGetErrorName, int, const char**) \
  X(cuGetErrorString, cuGetErrorString, int, const char**) \
  X(cuDriverGetVersion, cuDriverGetVersion, int*) \
  X(cuDeviceGetCount, cuDeviceGetCount, int*) \
  X(cuDeviceGet, cuDeviceGet, int*, int) \
  X(cuDeviceGetName, cuDeviceGetName, char*, int, int) \
  X(cuDeviceGetUuid, cuDeviceGetUuid_v2, CUuuid_st*, int) \
  X(cuDeviceGetAttribute, cuDeviceGetAttribute, int*, int, int) \
  X(cuDeviceTotalMem, cuDeviceTotalMem_v2, size_t*, int) \
  X(cuDevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, ContextId*, int) \
  X(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease_v2, int) \
  X(cuCtxSetCurrent, cuCtxSetCurrent, ContextId) \
  X(cuCtxSetLimit, cuCtxSetLimit, int, size_t) \
  X(cuCtxSynchronize, cuCtxSynchronize, void) \
  X(cuModuleLoadDataEx, cuModuleLoadDataEx, ModuleId*, const void*, unsigned, int*, void**) \
  X(cuModuleUnload, cuModuleUnload, ModuleId) \
  X(cuModuleGetFunction, cuModuleGetFunction, FunctionId*, ModuleId, const char*) \
  X(cuModuleGetGlobal, cuModuleGetGlobal_v2, Address*, size_t*, ModuleId, const char*) \
  X(cuFuncGetAttribute, cuFuncGetAttribute, int*, int, FunctionId) \
  X(cuFuncSetAttribute, cuFuncSetAttribute, FunctionId, int, int) \
  X(cuMemAlloc, cuMemAlloc_v2, Address*, size_t) \
  X(cuMemFree, cuMemFree_v2, Address) \
  X(cuMemcpyHtoD, cuMemcpyHtoD_v2, Address, const void*, size_t) \
  X(cuMemcpyDtoH, cuMemcpyDtoH_v2, void*, Address, size_t) \
  X(cuEventCreate, cuEventCreate, EventId*, unsigned) \
  X(cuEventRecord, cuEventRecord, EventId, StreamId) \
  X(cuEventDestroy, cuEventDestroy_v2, EventId) \
  X(cuLaunchKernel, cuLaunchKernel, FunctionId, unsigned, unsigned, unsigned, \
    unsigned, unsigned, unsigned, unsigned, StreamId, void**, void**)

// Each is the header's CU_ name without its prefix.
#define LANEWISE_CUDA_CONSTANTS(X) \
  X(DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1) X(DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2) \
  X(DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3) X(DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4) \
  X(DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5) X(DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6) \
  X(DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7) X(DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8) \
  X(DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 9) X(DEVICE_ATTRIBUTE_WARP_SIZE, 10) \
  X(DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 12) X(DEVICE_ATTRIBUTE_CLOCK_RATE, 13) \
  X(DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16) X(DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 17) \
  X(DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37) X(DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38) \
  X(DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) X(DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76) \
  X(DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
  X(FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) X(FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1) \
  X(FUNC_ATTRIBUTE_NUM_REGS, 4) X(FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8) \
  X(JIT_ERROR_LOG_BUFFER, 5) X(JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6) X(LIMIT_PRINTF_FIFO_SIZE, 1)
// clang-format on

#define LANEWISE_DECLARE(name, value) constexpr int name = value;
LANEWISE_CUDA_CONSTANTS(LANEWISE_DECLARE)
#undef LANEWISE_DECLARE

struct Api {
  // Opens the driver and initialises it.
  explicit Api(const std::string& library);

  // Throws a CallError that names the call, unless `status` is success.
  void check(int status, const char* call, const std::string& detail = "") const;

#define LANEWISE_DECLARE(name, symbol, ...) int (*symbol)(__VA_ARGS__);
  LANEWISE_CUDA_FUNCTIONS(LANEWISE_DECLARE)
#undef LANEWISE_DECLARE

  // cuEventElapsedTime_v2 from driver 12.8, and the original before it. The signature is the same.
  int (*elapsedTime)(float*, EventId, EventId);
};

}  // namespace lanewise::cuda
