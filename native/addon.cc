#include "common/js.h"
#include "cuda/binding.h"
#include "opencl/binding.h"
#include "process/binding.h"

namespace {

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  exports.Set("opencl", lanewise::opencl::binding(env));
  exports.Set("cuda", lanewise::cuda::binding(env));
  exports.Set("process", lanewise::process::binding(env));
  lanewise::js::define(exports, "release", lanewise::js::release);
  return exports;
}

}  // namespace

NODE_API_MODULE(lanewise, initialize)
