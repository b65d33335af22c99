// Compiles only if cuda/api.h and nvrtc/api.h agree with NVIDIA's headers.
#include <cuda.h>

#include <string_view>

#include "../cuda/api.h"
#include "../nvrtc/api.h"
#include "same_abi.h"

#define SPELL(name) #name
#define SPELL_EXPANDED(name) SPELL(name)

// `name` arrives as cuda.h's macros rewrite it. Before CUDA 13 they leave cuDeviceGetUuid alone.
#define CHECK_DRIVER(name, symbol, ...)                                                       \
  static_assert(kSameAbi<decltype(lanewise::cuda::Api::symbol), decltype(&::symbol)>, #name); \
  static_assert(std::string_view(SPELL_EXPANDED(name)) == #symbol ||                          \
                    (CUDA_VERSION < 13000 && std::string_view(#name) == "cuDeviceGetUuid"),   \
                #name);
LANEWISE_CUDA_FUNCTIONS(CHECK_DRIVER)
static_assert(kSameAbi<decltype(lanewise::cuda::Api::elapsedTime), decltype(&cuEventElapsedTime)>);
static_assert(sizeof(CUuuid) == 16);

#define CHECK_CONSTANT(name, value) static_assert(lanewise::cuda::name == CU_##name, #name);
LANEWISE_CUDA_CONSTANTS(CHECK_CONSTANT)

// A toolkit that has nvcc but not NVRTC never runs the NVRTC program.
#if __has_include(<nvrtc.h>)
#include <nvrtc.h>

#define CHECK_NVRTC(name, ...) \
  static_assert(kSameAbi<decltype(lanewise::nvrtc::Api::name), decltype(&::name)>, #name);
LANEWISE_NVRTC_FUNCTIONS(CHECK_NVRTC)
static_assert(lanewise::nvrtc::kInvalidOption == NVRTC_ERROR_INVALID_OPTION);
static_assert(lanewise::nvrtc::kCompilationError == NVRTC_ERROR_COMPILATION);
#endif
