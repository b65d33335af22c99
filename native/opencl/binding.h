#pragma once

#include <napi.h>

namespace lanewise::opencl {

// The functions that server/runner/native.ts declares under `opencl`.
Napi::Object binding(Napi::Env env);

}  // namespace lanewise::opencl
