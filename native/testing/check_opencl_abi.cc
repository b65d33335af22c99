// Compiles only if opencl/api.h agrees with Khronos's headers.
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "../opencl/api.h"
#include "same_abi.h"

using lanewise::opencl::Api;

#define CHECK_FUNCTION(name, ...) \
  static_assert(kSameAbi<decltype(Api::name), decltype(&::name)>, #name);
LANEWISE_OPENCL_FUNCTIONS(CHECK_FUNCTION)

#define CHECK_CONSTANT(name, value) static_assert(lanewise::opencl::name == CL_##name, #name);
LANEWISE_OPENCL_CONSTANTS(CHECK_CONSTANT)
LANEWISE_OPENCL_ERRORS(CHECK_CONSTANT)
