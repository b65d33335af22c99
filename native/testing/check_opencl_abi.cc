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

#define CHECK_MODE(name, value) static_assert(value == CL_##name, #name);
LANEWISE_OPENCL_IMAGE_MODES(CHECK_MODE)

using lanewise::opencl::ImageDescription;
using lanewise::opencl::ImageFormat;
static_assert(sizeof(ImageFormat) == sizeof(cl_image_format));
static_assert(offsetof(ImageFormat, type) == offsetof(cl_image_format, image_channel_data_type));
static_assert(sizeof(ImageDescription) == sizeof(cl_image_desc));
static_assert(offsetof(ImageDescription, width) == offsetof(cl_image_desc, image_width));
static_assert(offsetof(ImageDescription, height) == offsetof(cl_image_desc, image_height));
