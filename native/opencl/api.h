// The part of OpenCL 1.2 that Lanewise calls, declared here so that building needs no SDK.
// testing/check_opencl_abi.cc holds each declaration against Khronos's header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

struct _cl_platform_id;
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;
struct _cl_program;
struct _cl_kernel;
struct _cl_mem;
struct _cl_event;
struct _cl_sampler;
struct _cl_image_format;
struct _cl_image_desc;

namespace lanewise::opencl {

using PlatformId = _cl_platform_id*;
using DeviceId = _cl_device_id*;
using ContextId = _cl_context*;
using QueueId = _cl_command_queue*;
using ProgramId = _cl_program*;
using KernelId = _cl_kernel*;
using MemoryId = _cl_mem*;
using EventId = _cl_event*;
using SamplerId = _cl_sampler*;

// The layouts of _cl_image_format and _cl_image_desc.
struct ImageFormat {
  uint32_t order;
  uint32_t type;
};
struct ImageDescription {
  uint32_t type;
  size_t width, height, depth, array_size, row_pitch, slice_pitch;
  uint32_t mip_levels, samples;
  MemoryId buffer;
};

// clang-format off
#define LANEWISE_OPENCL_FUNCTIONS(X) \
  X(clGetPlatformIDs, int, uint32_t, PlatformId*, uint32_t*) \
  X(clGetPlatformInfo, int, PlatformId, uint32_t, size_t, void*, size_t*) \
  X(clGetDeviceIDs, int, PlatformId, uint64_t, uint32_t, DeviceId*, uint32_t*) \
  X(clGetDeviceInfo, int, DeviceId, uint32_t, size_t, void*, size_t*) \
  X(clCreateContext, ContextId, const intptr_t*, uint32_t, const DeviceId*, \
    void (*)(const char*, const void*, size_t, void*), void*, int*) \
  X(clReleaseContext, int, ContextId) \
  X(clCreateCommandQueue, QueueId, ContextId, DeviceId, uint64_t, int*) \
  X(clReleaseCommandQueue, int, QueueId) \
  X(clCreateProgramWithSource, ProgramId, ContextId, uint32_t, const char**, const size_t*, int*) \
  X(clBuildProgram, int, ProgramId, uint32_t, const DeviceId*, const char*, \
    void (*)(ProgramId, void*), void*) \
  X(clGetProgramBuildInfo, int, ProgramId, DeviceId, uint32_t, size_t, void*, size_t*) \
  X(clReleaseProgram, int, ProgramId) \
  X(clCreateKernelsInProgram, int, ProgramId, uint32_t, KernelId*, uint32_t*) \
  X(clGetKernelInfo, int, KernelId, uint32_t, size_t, void*, size_t*) \
  X(clGetKernelArgInfo, int, KernelId, uint32_t, uint32_t, size_t, void*, size_t*) \
  X(clGetKernelWorkGroupInfo, int, KernelId, DeviceId, uint32_t, size_t, void*, size_t*) \
  X(clSetKernelArg, int, KernelId, uint32_t, size_t, const void*) \
  X(clReleaseKernel, int, KernelId) \
  X(clCreateBuffer, MemoryId, ContextId, uint64_t, size_t, void*, int*) \
  X(clEnqueueWriteBuffer, int, QueueId, MemoryId, uint32_t, size_t, size_t, const void*, \
    uint32_t, const EventId*, EventId*) \
  X(clEnqueueReadBuffer, int, QueueId, MemoryId, uint32_t, size_t, size_t, void*, \
    uint32_t, const EventId*, EventId*) \
  X(clCreateImage, MemoryId, ContextId, uint64_t, const _cl_image_format*, const _cl_image_desc*, \
    void*, int*) \
  X(clEnqueueCopyBufferToImage, int, QueueId, MemoryId, MemoryId, size_t, const size_t*, \
    const size_t*, uint32_t, const EventId*, EventId*) \
  X(clEnqueueCopyImageToBuffer, int, QueueId, MemoryId, MemoryId, const size_t*, const size_t*, \
    size_t, uint32_t, const EventId*, EventId*) \
  X(clReleaseMemObject, int, MemoryId) \
  X(clCreateSampler, SamplerId, ContextId, uint32_t, uint32_t, uint32_t, int*) \
  X(clReleaseSampler, int, SamplerId) \
  X(clEnqueueNDRangeKernel, int, QueueId, KernelId, uint32_t, const size_t*, const size_t*, \
    const size_t*, uint32_t, const EventId*, EventId*) \
  X(clFinish, int, QueueId) \
  X(clGetEventInfo, int, EventId, uint32_t, size_t, void*, size_t*) \
  X(clGetEventProfilingInfo, int, EventId, uint32_t, size_t, void*, size_t*) \
  X(clReleaseEvent, int, EventId)

// Each is the header's CL_ name without its prefix.
#define LANEWISE_OPENCL_CONSTANTS(X) \
  X(PLATFORM_VERSION, 0x0901) X(PLATFORM_NAME, 0x0902) \
  X(DEVICE_TYPE, 0x1000) X(DEVICE_TYPE_CPU, 2) X(DEVICE_TYPE_GPU, 4) X(DEVICE_TYPE_ALL, 0xFFFFFFFF) \
  X(DEVICE_MAX_COMPUTE_UNITS, 0x1002) X(DEVICE_MAX_WORK_GROUP_SIZE, 0x1004) \
  X(DEVICE_MAX_WORK_ITEM_SIZES, 0x1005) X(DEVICE_MAX_CLOCK_FREQUENCY, 0x100C) \
  X(DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010) X(DEVICE_MEM_BASE_ADDR_ALIGN, 0x1019) \
  X(DEVICE_GLOBAL_MEM_CACHE_SIZE, 0x101E) X(DEVICE_GLOBAL_MEM_SIZE, 0x101F) \
  X(DEVICE_MAX_CONSTANT_BUFFER_SIZE, 0x1020) X(DEVICE_LOCAL_MEM_SIZE, 0x1023) \
  X(DEVICE_NAME, 0x102B) X(DEVICE_VENDOR, 0x102C) X(DRIVER_VERSION, 0x102D) \
  X(DEVICE_VERSION, 0x102F) X(DEVICE_EXTENSIONS, 0x1030) X(DEVICE_OPENCL_C_VERSION, 0x103D) \
  X(DEVICE_UUID_KHR, 0x106A) X(CONTEXT_PLATFORM, 0x1084) X(QUEUE_PROFILING_ENABLE, 2) \
  X(MEM_READ_WRITE, 1) X(MEM_USE_HOST_PTR, 8) X(PROGRAM_BUILD_LOG, 0x1183) \
  X(PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, 0x1185) \
  X(KERNEL_FUNCTION_NAME, 0x1190) X(KERNEL_NUM_ARGS, 0x1191) \
  X(KERNEL_ARG_ADDRESS_QUALIFIER, 0x1196) X(KERNEL_ARG_TYPE_NAME, 0x1198) \
  X(KERNEL_ARG_TYPE_QUALIFIER, 0x1199) X(KERNEL_ARG_NAME, 0x119A) \
  X(KERNEL_ARG_ADDRESS_GLOBAL, 0x119B) X(KERNEL_ARG_ADDRESS_LOCAL, 0x119C) \
  X(KERNEL_ARG_ADDRESS_CONSTANT, 0x119D) X(KERNEL_ARG_TYPE_CONST, 1) \
  X(KERNEL_WORK_GROUP_SIZE, 0x11B0) X(KERNEL_COMPILE_WORK_GROUP_SIZE, 0x11B1) \
  X(KERNEL_LOCAL_MEM_SIZE, 0x11B2) X(EVENT_COMMAND_EXECUTION_STATUS, 0x11D3) \
  X(PROFILING_COMMAND_START, 0x1282) X(PROFILING_COMMAND_END, 0x1283) \
  X(DEVICE_IMAGE2D_MAX_WIDTH, 0x1011) X(DEVICE_IMAGE2D_MAX_HEIGHT, 0x1012) \
  X(DEVICE_IMAGE_SUPPORT, 0x1016) X(MEM_OBJECT_IMAGE2D, 0x10F1) \
  X(KERNEL_ARG_ACCESS_QUALIFIER, 0x1197) X(KERNEL_ARG_ACCESS_WRITE_ONLY, 0x11A1) \
  X(KERNEL_ARG_ACCESS_READ_WRITE, 0x11A2)

// JavaScript gives these by name: channel orders and types, then addressing and filter modes.
#define LANEWISE_OPENCL_IMAGE_MODES(X) \
  X(R, 0x10B0) X(RG, 0x10B2) X(RGBA, 0x10B5) \
  X(SNORM_INT8, 0x10D0) X(SNORM_INT16, 0x10D1) X(UNORM_INT8, 0x10D2) X(UNORM_INT16, 0x10D3) \
  X(SIGNED_INT8, 0x10D7) X(SIGNED_INT16, 0x10D8) X(SIGNED_INT32, 0x10D9) \
  X(UNSIGNED_INT8, 0x10DA) X(UNSIGNED_INT16, 0x10DB) X(UNSIGNED_INT32, 0x10DC) \
  X(HALF_FLOAT, 0x10DD) X(FLOAT, 0x10DE) \
  X(ADDRESS_CLAMP_TO_EDGE, 0x1131) X(ADDRESS_CLAMP, 0x1132) X(ADDRESS_REPEAT, 0x1133) \
  X(ADDRESS_MIRRORED_REPEAT, 0x1134) X(FILTER_NEAREST, 0x1140) X(FILTER_LINEAR, 0x1141)

#define LANEWISE_OPENCL_ERRORS(X) \
  X(DEVICE_NOT_FOUND, -1) X(DEVICE_NOT_AVAILABLE, -2) X(COMPILER_NOT_AVAILABLE, -3) \
  X(MEM_OBJECT_ALLOCATION_FAILURE, -4) X(OUT_OF_RESOURCES, -5) X(OUT_OF_HOST_MEMORY, -6) \
  X(PROFILING_INFO_NOT_AVAILABLE, -7) X(BUILD_PROGRAM_FAILURE, -11) \
  X(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, -14) X(KERNEL_ARG_INFO_NOT_AVAILABLE, -19) \
  X(INVALID_VALUE, -30) X(INVALID_DEVICE, -33) X(INVALID_CONTEXT, -34) \
  X(INVALID_COMMAND_QUEUE, -36) X(INVALID_MEM_OBJECT, -38) X(INVALID_BUILD_OPTIONS, -43) \
  X(INVALID_PROGRAM_EXECUTABLE, -45) X(INVALID_ARG_INDEX, -49) X(INVALID_ARG_VALUE, -50) \
  X(INVALID_ARG_SIZE, -51) X(INVALID_KERNEL_ARGS, -52) X(INVALID_WORK_DIMENSION, -53) \
  X(INVALID_WORK_GROUP_SIZE, -54) X(INVALID_WORK_ITEM_SIZE, -55) X(INVALID_GLOBAL_OFFSET, -56) \
  X(INVALID_OPERATION, -59) X(INVALID_BUFFER_SIZE, -61) X(INVALID_GLOBAL_WORK_SIZE, -63) \
  X(IMAGE_FORMAT_NOT_SUPPORTED, -10) X(INVALID_IMAGE_FORMAT_DESCRIPTOR, -39) \
  X(INVALID_IMAGE_SIZE, -40) X(INVALID_SAMPLER, -41) X(PLATFORM_NOT_FOUND_KHR, -1001)
// clang-format on

#define LANEWISE_DECLARE(name, value) constexpr int64_t name = value;
LANEWISE_OPENCL_CONSTANTS(LANEWISE_DECLARE)
LANEWISE_OPENCL_ERRORS(LANEWISE_DECLARE)
#undef LANEWISE_DECLARE

struct Api {
  explicit Api(const std::string& library);

#define LANEWISE_DECLARE(name, Result, ...) Result (*name)(__VA_ARGS__);
  LANEWISE_OPENCL_FUNCTIONS(LANEWISE_DECLARE)
#undef LANEWISE_DECLARE
};

// Throws a CallError that names the call, unless `status` is success.
void check(int status, const char* call);

// The value of one of LANEWISE_OPENCL_IMAGE_MODES.
uint32_t imageMode(const std::string& name);

}  // namespace lanewise::opencl
