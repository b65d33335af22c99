#pragma once

#include <memory>

#include "buffer.h"
#include "context.h"

namespace lanewise::opencl {

// A 2D image. Its pixels come from, and go back to, a buffer that holds them row by row.
class Image {
 public:
  Image(std::shared_ptr<Context> context, ImageFormat format, size_t width, size_t height);

  // Both are queued, in order with the kernels.
  void copyFrom(const Buffer& buffer);
  void copyTo(Buffer& buffer) const;

  MemoryId id() const { return memory_.get(); }

 private:
  std::shared_ptr<Context> context_;
  size_t region_[3];
  Owned<MemoryId> memory_;
};

class Sampler {
 public:
  Sampler(std::shared_ptr<Context> context, bool normalized, uint32_t addressing, uint32_t filter);

  SamplerId id() const { return sampler_.get(); }

 private:
  std::shared_ptr<Context> context_;
  Owned<SamplerId> sampler_;
};

}  // namespace lanewise::opencl
