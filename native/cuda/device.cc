#include "device.h"

namespace lanewise::cuda {
namespace {

Properties describe(const Api& api, int device) {
  const auto attribute = [&](int which) -> double {
    int value = 0;
    api.check(api.cuDeviceGetAttribute(&value, which, device), "cuDeviceGetAttribute");
    return value;
  };
  char name[256] = {};
  api.check(api.cuDeviceGetName(name, sizeof name - 1, device), "cuDeviceGetName");
  unsigned char uuid[16] = {};
  api.check(api.cuDeviceGetUuid_v2(reinterpret_cast<CUuuid_st*>(uuid), device), "cuDeviceGetUuid");
  size_t memory = 0;
  api.check(api.cuDeviceTotalMem_v2(&memory, device), "cuDeviceTotalMem");
  int driver = 0;
  api.check(api.cuDriverGetVersion(&driver), "cuDriverGetVersion");

  return {
      {"name", name},
      {"uuid", hex(uuid, sizeof uuid)},
      {"driverVersion", static_cast<double>(driver)},
      {"memoryBytes", static_cast<double>(memory)},
      {"major", attribute(DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)},
      {"minor", attribute(DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)},
      {"multiprocessors", attribute(DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)},
      {"clockKHz", attribute(DEVICE_ATTRIBUTE_CLOCK_RATE)},
      {"busWidth", attribute(DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)},
      {"cacheBytes", attribute(DEVICE_ATTRIBUTE_L2_CACHE_SIZE)},
      {"warpSize", attribute(DEVICE_ATTRIBUTE_WARP_SIZE)},
      {"registersPerBlock", attribute(DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK)},
      {"constantBytes", attribute(DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY)},
      {"sharedBytes", attribute(DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)},
      {"sharedBytesOptIn", attribute(DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)},
      {"hasWatchdog", attribute(DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT)},
      {"threadsPerBlock", attribute(DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)},
      {"threads", std::vector<double>{attribute(DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                                      attribute(DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                                      attribute(DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)}},
      {"groups", std::vector<double>{attribute(DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                                     attribute(DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                                     attribute(DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)}},
  };
}

}  // namespace

std::vector<Properties> describeDevices(const Api& api) {
  int count = 0;
  api.check(api.cuDeviceGetCount(&count), "cuDeviceGetCount");
  std::vector<Properties> devices;
  for (int ordinal = 0; ordinal < count; ordinal++) {
    int device = 0;
    api.check(api.cuDeviceGet(&device, ordinal), "cuDeviceGet");
    devices.push_back(describe(api, device));
  }
  return devices;
}

}  // namespace lanewise::cuda
