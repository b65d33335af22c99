#pragma once

#include <memory>
#include <string>
#include <vector>

#include "../common/properties.h"
#include "context.h"

namespace lanewise::cuda {

// A loaded cubin or PTX text. Kernels and variables go by their mangled names.
class Module {
 public:
  Module(std::shared_ptr<Context> context, const std::string& image);
  ~Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  Properties describeKernel(const std::string& name) const;
  void launch(const std::string& name, const Grid& grid, std::vector<void*> arguments);
  void writeSymbol(const std::string& name, const void* data, size_t size);

 private:
  FunctionId function(const std::string& name) const;

  std::shared_ptr<Context> context_;
  ModuleId module_ = nullptr;
};

}  // namespace lanewise::cuda
