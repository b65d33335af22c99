#pragma once

#include <memory>

#include "context.h"

namespace lanewise::cuda {

class Buffer {
 public:
  Buffer(std::shared_ptr<Context> context, size_t size);
  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  void write(const void* data, size_t size);
  void read(void* data, size_t size);

  Address address() const { return address_; }

 private:
  void requireRoom(size_t size) const;

  std::shared_ptr<Context> context_;
  size_t size_;
  Address address_ = 0;
};

}  // namespace lanewise::cuda
