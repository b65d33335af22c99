// The part of NVRTC that Lanewise calls. testing/check_cuda_abi.cc holds it against nvrtc.h.
#pragma once

#include <cstddef>

struct _nvrtcProgram;

namespace lanewise::nvrtc {

using ProgramId = _nvrtcProgram*;

constexpr int kInvalidOption = 5;
constexpr int kCompilationError = 6;

// clang-format off
#define LANEWISE_NVRTC_FUNCTIONS(X) \
  X(nvrtcGetErrorString, const char*, int) \
  X(nvrtcCreateProgram, int, ProgramId*, const char*, const char*, int, const char* const*, \
    const char* const*) \
  X(nvrtcAddNameExpression, int, ProgramId, const char*) \
  X(nvrtcGetLoweredName, int, ProgramId, const char*, const char**) \
  X(nvrtcCompileProgram, int, ProgramId, int, const char* const*) \
  X(nvrtcGetProgramLogSize, int, ProgramId, size_t*) \
  X(nvrtcGetProgramLog, int, ProgramId, char*) \
  X(nvrtcGetPTXSize, int, ProgramId, size_t*) \
  X(nvrtcGetPTX, int, ProgramId, char*) \
  X(nvrtcGetCUBINSize, int, ProgramId, size_t*) \
  X(nvrtcGetCUBIN, int, ProgramId, char*) \
  X(nvrtcDestroyProgram, int, ProgramId*)
// clang-format on

struct Api {
#define LANEWISE_DECLARE(name, Result, ...) Result (*name)(__VA_ARGS__);
  LANEWISE_NVRTC_FUNCTIONS(LANEWISE_DECLARE)
#undef LANEWISE_DECLARE
};

}  // namespace lanewise::nvrtc
