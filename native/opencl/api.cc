#include "api.h"

#include <stdexcept>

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

uint32_t imageMode(const std::string& name) {
#define LANEWISE_MATCH(known, value) \
  if (name == #known) return value;
  LANEWISE_OPENCL_IMAGE_MODES(LANEWISE_MATCH)
#undef LANEWISE_MATCH
  throw std::invalid_argument("there is no image mode " + name);
}

}  // namespace lanewise::opencl
