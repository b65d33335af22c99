#include "api.h"

#include "../common/library.h"

namespace lanewise::opencl {

Api::Api(const std::string& path) {
  const Library library(path);
#define LANEWISE_LOAD(name, ...) library.require(name, #name);
  LANEWISE_OPENCL_FUNCTIONS(LANEWISE_LOAD)
#undef LANEWISE_LOAD
}

void check(int status, const char* call) {
  if (status == 0) return;
  std::string meaning = "error " + std::to_string(status);
#define LANEWISE_NAME(name, value) \
  if (status == value) meaning = "CL_" #name;
  LANEWISE_OPENCL_ERRORS(LANEWISE_NAME)
#undef LANEWISE_NAME
  throw CallError(call, status, meaning);
}

}  // namespace lanewise::opencl
