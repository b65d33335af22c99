#pragma once

#include <memory>
#include <optional>
#include <string>

#include "../process/guarded_memory.h"
#include "context.h"

namespace lanewise::opencl {

class Buffer {
 public:
  Buffer(std::shared_ptr<Context> context, const std::string& name, size_t size);
  ~Buffer();

  void write(const void* data, size_t size);
  void read(void* data, size_t size);

  // Where a kernel wrote just outside the buffer. Only a CPU device can tell.
  std::optional<ptrdiff_t> strayWrite() const;

  MemoryId id() const { return memory_.get(); }

 private:
  std::shared_ptr<Context> context_;
  std::optional<process::GuardedMemory> host_;
  Owned<MemoryId> memory_;
};

}  // namespace lanewise::opencl
