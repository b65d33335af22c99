#pragma once

#include <array>
#include <optional>
#include <vector>

#include "../common/owned.h"
#include "api.h"
#include "device.h"

namespace lanewise::opencl {

struct Range {
  uint32_t axes;
  std::array<size_t, 3> offset;
  std::array<size_t, 3> global;
  std::optional<std::array<size_t, 3>> local;
};

// One device with one in-order, profiled queue.
class Context {
 public:
  Context(const Api& api, const Device& device);

  void enqueue(KernelId kernel, const Range& range);

  // Waits for the queued kernels and gives each one's time in milliseconds.
  std::vector<double> finish();

  const Api api;
  const DeviceId device;
  ContextId id() const { return context_.get(); }
  QueueId queue() const { return queue_.get(); }

 private:
  Owned<ContextId> context_;
  Owned<QueueId> queue_;
  std::vector<Owned<EventId>> pending_;
};

}  // namespace lanewise::opencl
