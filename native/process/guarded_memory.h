#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace lanewise::process {

// Host memory for a buffer of a CPU device, with unmapped space on both sides: an access that
// strays from the buffer crashes at once instead of corrupting the runner, and the crash report
// can say whose it was. Pages are coarser than buffers, so the slack is filled with a canary.
class GuardedMemory {
 public:
  GuardedMemory(const std::string& name, size_t size, size_t alignment);
  ~GuardedMemory();
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;

  void* data() const { return data_; }

  // The offset from the buffer's start of a byte written in the slack around it.
  std::optional<ptrdiff_t> strayWrite() const;

  // On a fatal signal, writes "SIGNAL ADDRESS [OFFSET SIZE NAME]" to `fd` before dying.
  static void reportCrashesTo(int fd);

 private:
  static void onCrash(int signal, void* address);

  std::string name_;
  size_t size_;
  size_t reserved_size_ = 0;
  char* reserved_ = nullptr;
  char* pages_ = nullptr;
  char* pages_end_ = nullptr;
  char* data_ = nullptr;
};

}  // namespace lanewise::process
