// Compiles one file with NVRTC and exits, at a third of the cost of a Node process.
//
//   lanewise-nvrtc LIBRARY ptx|cubin SOURCE [INSTANCE]... -- [OPTION]...
//   lanewise-nvrtc LIBRARY
//
// The second form warms up, and then reads the other arguments from stdin, each ended by a zero
// byte.
//
// Stdout has one line for each instance (a name such as matmul<32>) with its mangled name, then the
// code. Stderr has the log. The status is 0 for success, 1 when the source does not compile, and 2
// when NVRTC itself cannot be used. The second form also sends it as a byte on descriptor 3, as
// soon as its output is whole.
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "../common/library.h"
#include "api.h"

namespace lanewise::nvrtc {
namespace {

constexpr char kUsage[] =
    "usage: lanewise-nvrtc LIBRARY [ptx|cubin SOURCE [INSTANCE]... -- [OPTION]...]";

constexpr int kStatusChannel = 3;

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
  Program(const Api& api, const std::string& source, const char* path) : api_(api) {
    check(api.nvrtcCreateProgram(&id_, source.c_str(), path, 0, nullptr, nullptr),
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

std::vector<std::string> awaitArguments(const Api& api) {
  const char* const quiet = "-w";
  Program(api, "__global__ void k(float* a) { a[threadIdx.x] = sqrtf(*a); }", "warm-up.cu")
      .compile(1, &quiet);
  std::vector<std::string> words;
  for (std::string word; std::getline(std::cin, word, '\0');) words.push_back(word);
  return words;
}

int compile(const Api& api, const std::vector<std::string>& words) {
  const auto dashes = std::find(words.begin(), words.end(), "--");
  if (dashes == words.end() || dashes - words.begin() < 2) throw std::runtime_error(kUsage);
  const std::vector<std::string> instances(words.begin() + 2, dashes);
  std::vector<const char*> options;
  for (auto option = dashes + 1; option != words.end(); option++)
    options.push_back(option->c_str());

  const char* const path = words[1].c_str();
  Program program(api, readFile(path), path);
  for (const auto& name : instances) program.instantiate(name.c_str());
  if (!program.compile(options.size(), options.data())) return 1;
  for (const auto& name : instances) std::cout << program.mangled(name.c_str()) << '\n';
  std::cout << (words[0] == "cubin" ? program.cubin() : program.ptx());
  return std::cout.flush() ? 0 : 2;
}

// Taking a sandbox down lasts a third as long as a small build, and its channels stay open until
// then.
void reportEarly(char status) {
  shutdown(STDOUT_FILENO, SHUT_WR);
  shutdown(STDERR_FILENO, SHUT_WR);
  send(kStatusChannel, &status, 1, MSG_NOSIGNAL);
}

}  // namespace
}  // namespace lanewise::nvrtc

int main(int argc, char** argv) {
  using namespace lanewise::nvrtc;
  try {
    if (argc < 2) throw std::runtime_error(kUsage);
    const auto api = load(argv[1]);
    const std::vector<std::string> given(argv + 2, argv + argc);
    const int status = compile(api, given.empty() ? awaitArguments(api) : given);
    if (given.empty()) reportEarly(status);
    // Everything is written by now, so nobody need wait for the library to unload.
    std::_Exit(status);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
