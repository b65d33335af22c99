#pragma once

#include <napi.h>

namespace lanewise::process {

// The functions that server/runner/native.ts declares under `process`.
Napi::Object binding(Napi::Env env);

}  // namespace lanewise::process
