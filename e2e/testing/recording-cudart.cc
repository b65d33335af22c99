// Stands in for the CUDA runtime where there is no card. It runs no kernel: memory is the host's,
// and each launch is printed. PARAMETERS holds the sizes of each launch's parameters, in order.
#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <vector>

namespace {

struct Configuration {
  dim3 grid, block;
  size_t shared;
} configuration;

// Buffer N has the address N << 32, so a test knows what a pointer should be.
std::vector<std::vector<char>> buffers;

char* contents(const void* address) {
  return buffers.at((reinterpret_cast<uintptr_t>(address) >> 32) - 1).data();
}

std::map<const void*, const char*>& names() {
  static std::map<const void*, const char*> registered;
  return registered;
}

void printBytes(const void* bytes, size_t size) {
  std::printf(" ");
  for (size_t at = 0; at < size; at++) std::printf("%02x", static_cast<const uint8_t*>(bytes)[at]);
}

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void*) { return nullptr; }
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 1; }
void __cudaRegisterFunction(void**, const void* host, char*, const char* name) {
  names()[host] = name;
}
void __cudaRegisterVar(void**, const void* host, char*, const char* name) { names()[host] = name; }

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void*) {
  configuration = {grid, block, shared};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3*, dim3*, size_t*, void*) { return cudaSuccess; }

cudaError_t __cudaGetKernel(const void** kernel, const void* host) {
  *kernel = host;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3, dim3, void** args, size_t, cudaStream_t) {
  static std::istringstream sizes(std::getenv("PARAMETERS"));
  const auto [grid, block, shared] = configuration;
  std::printf("launch %s %u,%u,%u %u,%u,%u %zu", names().at(kernel), grid.x, grid.y, grid.z,
              block.x, block.y, block.z, shared);
  for (size_t size; sizes >> size && size > 0;) printBytes(*args++, size);
  std::printf("\n");
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args,
                               size_t shared, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, args, shared, stream);
}

cudaError_t cudaMalloc(void** address, size_t size) {
  buffers.emplace_back(size);
  *address = reinterpret_cast<void*>(buffers.size() << 32);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  if (kind == cudaMemcpyHostToDevice)
    std::memcpy(contents(to), from, size);
  else
    std::memcpy(to, contents(from), size);
  return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t,
                               cudaMemcpyKind) {
  std::printf("symbol %s", names().at(symbol));
  printBytes(from, size);
  std::printf("\n");
  return cudaSuccess;
}

cudaError_t cudaFree(void*) { return cudaSuccess; }
cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute, int) { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize() {
  return std::getenv("FAULT") ? cudaErrorIllegalAddress : cudaSuccess;
}
const char* cudaGetErrorString(cudaError_t) { return "a stand-in fault"; }
}
