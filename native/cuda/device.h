#pragma once

#include <vector>

#include "../common/properties.h"
#include "api.h"

namespace lanewise::cuda {

// Every device, in the driver's order. No context is created.
std::vector<Properties> describeDevices(const Api& api);

}  // namespace lanewise::cuda
