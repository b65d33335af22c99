#include "api.h"

#include "../common/library.h"

namespace lanewise::cuda {

Api::Api(const std::string& path) {
  const Library library(path);
#define LANEWISE_LOAD(name, symbol, ...) library.require(symbol, #symbol);
  LANEWISE_CUDA_FUNCTIONS(LANEWISE_LOAD)
#undef LANEWISE_LOAD
  if (!library.find(elapsedTime, "cuEventElapsedTime_v2")) {
    library.require(elapsedTime, "cuEventElapsedTime");
  }
  check(cuInit(0), "cuInit");
}

void Api::check(int status, const char* call, const std::string& detail) const {
  if (status == 0) return;
  const char* name = nullptr;
  const char* description = nullptr;
  std::string meaning = "error " + std::to_string(status);
  if (cuGetErrorName(status, &name) == 0 && cuGetErrorString(status, &description) == 0) {
    meaning = std::string(description) + " (" + name + ")";
  }
  throw CallError(call, status, detail.empty() ? meaning : meaning + ": " + detail);
}

}  // namespace lanewise::cuda
