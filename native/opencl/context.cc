#include "context.h"

#include <utility>

#include "query.h"

namespace lanewise::opencl {

Context::Context(const Api& api, const Device& target) : api(api), device(target.id) {
  const intptr_t properties[] = {CONTEXT_PLATFORM, reinterpret_cast<intptr_t>(target.platform), 0};
  int status = 0;
  context_ = own(api.clCreateContext(properties, 1, &device, nullptr, nullptr, &status),
                 api.clReleaseContext);
  check(status, "clCreateContext");
  queue_ = own(api.clCreateCommandQueue(id(), device, QUEUE_PROFILING_ENABLE, &status),
               api.clReleaseCommandQueue);
  check(status, "clCreateCommandQueue");
}

void Context::enqueue(KernelId kernel, const Range& range) {
  EventId event = nullptr;
  const size_t* local = range.local ? range.local->data() : nullptr;
  check(api.clEnqueueNDRangeKernel(queue(), kernel, range.axes, range.offset.data(),
                                   range.global.data(), local, 0, nullptr, &event),
        "clEnqueueNDRangeKernel");
  pending_.push_back(own(event, api.clReleaseEvent));
}

std::vector<double> Context::finish() {
  const auto events = std::exchange(pending_, {});
  check(api.clFinish(queue()), "clFinish");
  std::vector<double> times;
  for (const auto& event : events) {
    // clFinish succeeds on some drivers although a kernel failed; its event knows.
    check(query<int>("clGetEventInfo", api.clGetEventInfo, event.get(),
                     EVENT_COMMAND_EXECUTION_STATUS),
          "the kernel");
    const auto nanoseconds = [&](uint32_t moment) {
      return query<uint64_t>("clGetEventProfilingInfo", api.clGetEventProfilingInfo, event.get(),
                             moment);
    };
    const uint64_t start = nanoseconds(PROFILING_COMMAND_START);
    const uint64_t end = nanoseconds(PROFILING_COMMAND_END);
    times.push_back(end > start ? (end - start) / 1e6 : 0);
  }
  return times;
}

}  // namespace lanewise::opencl
