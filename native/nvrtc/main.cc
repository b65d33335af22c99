// Compiles one file with NVRTC and exits, at a third of the cost of a Node process.
//
//   lanewise-nvrtc LIBRARY ptx|cubin SOURCE [INSTANCE]... -- [OPTION]...
//
// Stdout has one line for each instance (a name such as matmul<32>) with its mangled name, then the
// code. Stderr has the log. The status is 0 for success, 1 when the source does not compile, and 2
// when NVRTC itself cannot be used.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

#include "../common/library.h"
#include "api.h"

namespace lanewise::nvrtc {
namespace {

Api load(const std::string& path) {
  const Library library(path);
  Api api;
#define LANEWISE_LOAD(name, ...) library.require(api.name, #name);
  LANEWISE_NVRTC_FUNCTIONS(LANEWISE_LOAD)
#undef LANEWISE_LOAD
  return api;
}

std::string readFile(const char* path) {
  const std::ifstream file(path);
  if (!file) throw std::runtime_error(std::string("cannot read ") + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

class Program {
 public:
  Program(const Api& api, const char* path) : api_(api) {
    check(api.nvrtcCreateProgram(&id_, readFile(path).c_str(), path, 0, nullptr, nullptr),
          "nvrtcCreateProgram");
  }
  ~Program() { api_.nvrtcDestroyProgram(&id_); }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  void instantiate(const char* name) {
    check(api_.nvrtcAddNameExpression(id_, name), "nvrtcAddNameExpression");
  }

  const char* mangled(const char* name) const {
    const char* lowered = nullptr;
    check(api_.nvrtcGetLoweredName(id_, name, &lowered), "nvrtcGetLoweredName");
    return lowered;
  }

  bool compile(int count, const char* const* options) {
    const int status = api_.nvrtcCompileProgram(id_, count, options);
    std::cerr << fetch(api_.nvrtcGetProgramLogSize, api_.nvrtcGetProgramLog).c_str();
    if (status == kCompilationError || status == kInvalidOption) return false;
    check(status, "nvrtcCompileProgram");
    return true;
  }

  std::string ptx() const { return fetch(api_.nvrtcGetPTXSize, api_.nvrtcGetPTX).c_str(); }
  std::string cubin() const { return fetch(api_.nvrtcGetCUBINSize, api_.nvrtcGetCUBIN); }

 private:
  void check(int status, const char* call) const {
    if (status != 0) throw CallError(call, status, api_.nvrtcGetErrorString(status));
  }

  std::string fetch(int (*measure)(ProgramId, size_t*), int (*copy)(ProgramId, char*)) const {
    size_t size = 0;
    check(measure(id_, &size), "reading NVRTC's output");
    std::string output(size, '\0');
    if (size > 0) check(copy(id_, output.data()), "reading NVRTC's output");
    return output;
  }

  const Api& api_;
  ProgramId id_ = nullptr;
};

}  // namespace
}  // namespace lanewise::nvrtc

int main(int argc, char** argv) {
  char** const end = argv + argc;
  char** const dashes = std::find(std::min(argv + 4, end), end, std::string("--"));
  if (dashes == end) {
    std::cerr << "usage: lanewise-nvrtc LIBRARY ptx|cubin SOURCE [INSTANCE]... -- [OPTION]...\n";
    return 2;
  }
  try {
    const auto api = lanewise::nvrtc::load(argv[1]);
    lanewise::nvrtc::Program program(api, argv[3]);
    for (char** name = argv + 4; name != dashes; name++) program.instantiate(*name);
    if (!program.compile(end - dashes - 1, dashes + 1)) return 1;
    for (char** name = argv + 4; name != dashes; name++)
      std::cout << program.mangled(*name) << '\n';
    std::cout << (std::string(argv[2]) == "cubin" ? program.cubin() : program.ptx());
    return std::cout.flush() ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
