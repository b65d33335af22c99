// A libcuda for tests, written against the real cuda.h. It has two devices and real memory, and
// runs no kernels. Each call is a line on stderr that starts with "fake: ".
//
// A line such as "cuMemAlloc_v2 2" in the file FAILURE_FILE makes that call fail with that status.
// A kernel whose name has "crash" in it leaves a sticky illegal-address error, as on a card.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <string>

struct CUctx_st {};
struct CUevent_st {};
struct CUfunc_st {
  std::string name;
};
struct CUmod_st {
  std::map<std::string, CUfunc_st> functions;
  char symbol[64];
};

namespace {

CUctx_st contexts[2];
CUcontext current = nullptr;
CUresult sticky = CUDA_SUCCESS;

template <typename Action>
CUresult call(const char* name, const std::string& detail, Action action) {
  std::fprintf(stderr, "fake: %s%s%s\n", name, detail.empty() ? "" : " ", detail.c_str());
  std::string failing;
  int status = 0;
  std::ifstream(FAILURE_FILE) >> failing >> status;
  if (failing == name) return static_cast<CUresult>(status);
  action();
  return CUDA_SUCCESS;
}

template <typename Action>
CUresult callInContext(const char* name, const std::string& detail, Action action) {
  if (!current) return CUDA_ERROR_INVALID_CONTEXT;
  return sticky != CUDA_SUCCESS ? sticky : call(name, detail, action);
}

std::string triple(unsigned x, unsigned y, unsigned z) {
  return std::to_string(x) + "," + std::to_string(y) + "," + std::to_string(z);
}

int attributeOf(CUdevice_attribute attribute, CUdevice device) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
      return 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
      return 64;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
      return 2147483647;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
      return 65535;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
      return 49152;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      return 65536;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return device == 0 ? 7 : 8;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return device == 0 ? 5 : 6;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
      return 32;
    default:
      return 0;
  }
}

}  // namespace

CUresult cuInit(unsigned) {
  return call(__func__, "", [] {});
}
CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "CUDA_ERROR_FAKE";
  return CUDA_SUCCESS;
}
CUresult cuGetErrorString(CUresult, const char** text) {
  *text = "an injected error";
  return CUDA_SUCCESS;
}
CUresult cuDriverGetVersion(int* version) {
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetCount(int* count) {
  *count = 2;
  return CUDA_SUCCESS;
}
CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return ordinal < 2 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}
CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  std::snprintf(name, length, "Test card %d", device);
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  std::memset(uuid->bytes, 0xa0 + device, sizeof uuid->bytes);
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  *value = attributeOf(attribute, device);
  return CUDA_SUCCESS;
}
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) {
  *bytes = size_t{16} << 30;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return call(__func__, std::to_string(device), [&] { *context = &contexts[device]; });
}
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return call(__func__, std::to_string(device), [] {});
}
CUresult cuCtxSetCurrent(CUcontext context) {
  current = context;
  return CUDA_SUCCESS;
}
CUresult cuCtxSetLimit(CUlimit, size_t) {
  return callInContext(__func__, "", [] {});
}
CUresult cuCtxSynchronize() {
  return callInContext(__func__, "", [] {});
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned, CUjit_option*, void**) {
  const bool is_cubin = std::memcmp(image, "\177ELF", 4) == 0;
  return callInContext(__func__, is_cubin ? "cubin" : "ptx", [&] { *module = new CUmod_st(); });
}
CUresult cuModuleUnload(CUmodule module) {
  return callInContext(__func__, "", [&] { delete module; });
}
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  *function = &(module->functions[name] = {name});
  return CUDA_SUCCESS;
}
CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* size, CUmodule module, const char* name) {
  return callInContext(__func__, name, [&] {
    *address = reinterpret_cast<CUdeviceptr>(module->symbol);
    *size = sizeof module->symbol;
  });
}
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction) {
  *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 512 : 0;
  return CUDA_SUCCESS;
}
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int value) {
  return callInContext(__func__, std::to_string(value), [] {});
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  const std::string detail = std::to_string(size) + " on " + std::to_string(current - contexts);
  return callInContext(__func__, detail,
                       [&] { *address = reinterpret_cast<CUdeviceptr>(std::malloc(size)); });
}
CUresult cuMemFree(CUdeviceptr address) {
  return callInContext(__func__, "", [&] { std::free(reinterpret_cast<void*>(address)); });
}
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  return callInContext(__func__, std::to_string(size),
                       [&] { std::memcpy(reinterpret_cast<void*>(to), from, size); });
}
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  return callInContext(__func__, std::to_string(size),
                       [&] { std::memcpy(to, reinterpret_cast<void*>(from), size); });
}

CUresult cuEventCreate(CUevent* event, unsigned) {
  return callInContext(__func__, "", [&] { *event = new CUevent_st(); });
}
CUresult cuEventRecord(CUevent, CUstream) {
  return callInContext(__func__, "", [] {});
}
CUresult cuEventElapsedTime(float* ms, CUevent, CUevent) {
  return callInContext(__func__, "", [&] { *ms = 0.25f; });
}
CUresult cuEventDestroy(CUevent event) {
  return callInContext(__func__, "", [&] { delete event; });
}

// A kernel whose name has "record" in it takes (int* out, int value) and stores the value, which
// shows that pointers and values reach the driver in the form that it reads them.
CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                        CUstream, void** arguments, void**) {
  const std::string detail = function->name + " " + triple(grid_x, grid_y, grid_z) + " " +
                             triple(block_x, block_y, block_z) + " " + std::to_string(shared);
  return callInContext(__func__, detail, [&] {
    if (function->name.find("crash") != std::string::npos) sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
    if (function->name.find("record") == std::string::npos) return;
    int* out = nullptr;
    std::memcpy(&out, arguments[0], sizeof out);
    std::memcpy(out, arguments[1], sizeof *out);
  });
}
