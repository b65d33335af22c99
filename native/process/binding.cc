// Kernels print through the C library, so the runner needs a hand on its streams.
#include "binding.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "../common/js.h"
#include "guarded_memory.h"

namespace lanewise::process {
namespace {

using js::Arguments;

// Sends a descriptor to /dev/null for as long as it lives.
class Silence {
 public:
  explicit Silence(int fd) : fd_(fd), saved_(fcntl(fd, F_DUPFD_CLOEXEC, 10)) {
    std::fflush(nullptr);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, fd);
    close(nowhere);
  }
  ~Silence() {
    std::fflush(nullptr);
    dup2(saved_, fd_);
    close(saved_);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;

 private:
  int fd_;
  int saved_;
};

Napi::Value silence(Arguments args) {
  return js::wrap(args.Env(), std::make_shared<Silence>(js::size(args[0])));
}

Napi::Value flushOutput(Arguments args) {
  std::fflush(nullptr);
  return args.Env().Undefined();
}

Napi::Value reportCrashesTo(Arguments args) {
  GuardedMemory::reportCrashesTo(js::size(args[0]));
  return args.Env().Undefined();
}

}  // namespace

Napi::Object binding(Napi::Env env) {
  auto exports = Napi::Object::New(env);
  js::define(exports, "silence", silence);
  js::define(exports, "flushOutput", flushOutput);
  js::define(exports, "reportCrashesTo", reportCrashesTo);
  return exports;
}

}  // namespace lanewise::process
