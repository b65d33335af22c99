#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace lanewise {

// Named facts about a device or a kernel. They reach JavaScript as a plain object.
using Property = std::variant<double, std::string, std::vector<double>>;
using Properties = std::vector<std::pair<std::string, Property>>;

inline std::string hex(const unsigned char* bytes, size_t count) {
  std::string text;
  for (size_t index = 0; index < count; index++) {
    text += "0123456789abcdef"[bytes[index] >> 4];
    text += "0123456789abcdef"[bytes[index] & 15];
  }
  return text;
}

}  // namespace lanewise
