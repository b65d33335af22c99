#include "context.h"

#include <utility>

namespace lanewise::cuda {

Context::Context(const Api& api, int ordinal, size_t printf_bytes) : api_(api) {
  api.check(api.cuDeviceGet(&device_, ordinal), "cuDeviceGet");
  api.check(api.cuDevicePrimaryCtxRetain(&context_, device_), "cuDevicePrimaryCtxRetain");
  try {
    api.check(use().cuCtxSetLimit(LIMIT_PRINTF_FIFO_SIZE, printf_bytes), "cuCtxSetLimit");
  } catch (...) {
    api.cuDevicePrimaryCtxRelease_v2(device_);
    throw;
  }
}

Context::~Context() {
  useQuietly();
  pending_.clear();
  api_.cuDevicePrimaryCtxRelease_v2(device_);
}

const Api& Context::use() const {
  api_.check(api_.cuCtxSetCurrent(context_), "cuCtxSetCurrent");
  return api_;
}

const Api& Context::useQuietly() const noexcept {
  api_.cuCtxSetCurrent(context_);
  return api_;
}

Owned<EventId> Context::createEvent() const {
  EventId event = nullptr;
  api_.check(api_.cuEventCreate(&event, 0), "cuEventCreate");
  return own(event, api_.cuEventDestroy_v2);
}

void Context::launch(FunctionId function, const Grid& grid, void** arguments) {
  const Api& api = use();
  Timed timed{createEvent(), createEvent()};
  api.check(api.cuEventRecord(timed.start.get(), nullptr), "cuEventRecord");
  api.check(api.cuLaunchKernel(function, grid.groups[0], grid.groups[1], grid.groups[2],
                               grid.threads[0], grid.threads[1], grid.threads[2], grid.shared_bytes,
                               nullptr, arguments, nullptr),
            "cuLaunchKernel");
  api.check(api.cuEventRecord(timed.end.get(), nullptr), "cuEventRecord");
  pending_.push_back(std::move(timed));
}

std::vector<double> Context::finish() {
  const Api& api = use();
  const auto launches = std::exchange(pending_, {});
  api.check(api.cuCtxSynchronize(), "cuCtxSynchronize");
  std::vector<double> times;
  for (const Timed& launch : launches) {
    float ms = 0;
    api.check(api.elapsedTime(&ms, launch.start.get(), launch.end.get()), "cuEventElapsedTime");
    times.push_back(ms);
  }
  return times;
}

}  // namespace lanewise::cuda
