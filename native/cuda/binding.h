#pragma once

#include <napi.h>

namespace lanewise::cuda {

// The functions that server/runner/native.ts declares under `cuda`.
Napi::Object binding(Napi::Env env);

}  // namespace lanewise::cuda
