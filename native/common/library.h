#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace lanewise {

// A failed driver call. `status` is the driver's own code.
class CallError : public std::runtime_error {
 public:
  CallError(const std::string& call, int status, const std::string& meaning)
      : std::runtime_error(call + " failed: " + meaning), status(status) {}

  int status;
};

// A library opened at run time, so that one build serves hosts with and without it.
// It is never closed: drivers keep threads and exit handlers that outlive their last use.
class Library {
 public:
  explicit Library(const std::string& path) : path_(path), handle_(dlopen(path.c_str(), RTLD_NOW)) {
    if (!handle_) throw std::runtime_error(dlerror());
  }

  template <typename Function>
  bool find(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(dlsym(handle_, symbol));
    return function != nullptr;
  }

  template <typename Function>
  void require(Function*& function, const char* symbol) const {
    if (!find(function, symbol)) throw std::runtime_error(path_ + " has no " + symbol);
  }

 private:
  std::string path_;
  void* handle_;
};

}  // namespace lanewise
