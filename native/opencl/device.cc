#include "device.h"

#include "query.h"

namespace lanewise::opencl {

std::vector<Device> findDevices(const Api& api) {
  uint32_t count = 0;
  const int status = api.clGetPlatformIDs(0, nullptr, &count);
  if (status == PLATFORM_NOT_FOUND_KHR || (status == 0 && count == 0)) return {};
  check(status, "clGetPlatformIDs");
  std::vector<PlatformId> platforms(count);
  check(api.clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");

  std::vector<Device> devices;
  for (const PlatformId platform : platforms) {
    // A driver installed for hardware that is absent must not hide the other platforms.
    if (api.clGetDeviceIDs(platform, DEVICE_TYPE_ALL, 0, nullptr, &count) != 0) continue;
    std::vector<DeviceId> ids(count);
    check(api.clGetDeviceIDs(platform, DEVICE_TYPE_ALL, count, ids.data(), nullptr),
          "clGetDeviceIDs");
    for (const DeviceId id : ids) devices.push_back({platform, id});
  }
  return devices;
}

Properties describe(const Api& api, const Device& device) {
  const char* call = "clGetDeviceInfo";
  const auto get = api.clGetDeviceInfo;
  const auto text = [&](uint32_t key) { return queryText(call, get, device.id, key); };
  const auto narrow = [&](uint32_t key) -> double {
    return query<uint32_t>(call, get, device.id, key);
  };
  const auto wide = [&](uint32_t key) -> double {
    return query<uint64_t>(call, get, device.id, key);
  };
  const auto platform = [&](uint32_t key) {
    return queryText("clGetPlatformInfo", api.clGetPlatformInfo, device.platform, key);
  };

  const auto type = query<uint64_t>(call, get, device.id, DEVICE_TYPE);
  const auto sizes = queryList<size_t>(call, get, device.id, DEVICE_MAX_WORK_ITEM_SIZES);
  unsigned char uuid[16];
  const bool has_uuid = get(device.id, DEVICE_UUID_KHR, sizeof uuid, uuid, nullptr) == 0;
  std::vector<double> image_size;
  if (narrow(DEVICE_IMAGE_SUPPORT)) {
    image_size = {wide(DEVICE_IMAGE2D_MAX_WIDTH), wide(DEVICE_IMAGE2D_MAX_HEIGHT)};
  }
  return {
      {"name", text(DEVICE_NAME)},
      {"vendor", text(DEVICE_VENDOR)},
      {"driver", text(DRIVER_VERSION)},
      {"version", text(DEVICE_VERSION)},
      {"languageVersion", text(DEVICE_OPENCL_C_VERSION)},
      {"extensions", text(DEVICE_EXTENSIONS)},
      {"platform", platform(PLATFORM_NAME)},
      {"platformVersion", platform(PLATFORM_VERSION)},
      {"processor", type & DEVICE_TYPE_GPU   ? "gpu"
                    : type & DEVICE_TYPE_CPU ? "cpu"
                                             : "other"},
      {"uuid", has_uuid ? hex(uuid, sizeof uuid) : ""},
      {"computeUnits", narrow(DEVICE_MAX_COMPUTE_UNITS)},
      {"clockMHz", narrow(DEVICE_MAX_CLOCK_FREQUENCY)},
      {"memoryBytes", wide(DEVICE_GLOBAL_MEM_SIZE)},
      {"cacheBytes", wide(DEVICE_GLOBAL_MEM_CACHE_SIZE)},
      {"bufferBytes", wide(DEVICE_MAX_MEM_ALLOC_SIZE)},
      {"constantBytes", wide(DEVICE_MAX_CONSTANT_BUFFER_SIZE)},
      {"localBytes", wide(DEVICE_LOCAL_MEM_SIZE)},
      {"threadsPerBlock", wide(DEVICE_MAX_WORK_GROUP_SIZE)},
      {"threads", std::vector<double>(sizes.begin(), sizes.end())},
      {"imageSize", image_size},
  };
}

}  // namespace lanewise::opencl
