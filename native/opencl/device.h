#pragma once

#include <vector>

#include "../common/properties.h"
#include "api.h"

namespace lanewise::opencl {

struct Device {
  PlatformId platform;
  DeviceId id;
};

// Every device of every platform, in the loader's order.
std::vector<Device> findDevices(const Api& api);

Properties describe(const Api& api, const Device& device);

}  // namespace lanewise::opencl
