// OpenCL's clGet…Info calls all end in (size, value, size returned). These read one of them.
#pragma once

#include <string>
#include <vector>

#include "api.h"

namespace lanewise::opencl {

template <typename T, typename Get, typename... Keys>
std::vector<T> queryList(const char* call, Get get, Keys... keys) {
  size_t size = 0;
  check(get(keys..., 0, nullptr, &size), call);
  std::vector<T> values((size + sizeof(T) - 1) / sizeof(T));
  if (size > 0) check(get(keys..., size, values.data(), nullptr), call);
  return values;
}

template <typename Get, typename... Keys>
std::string queryText(const char* call, Get get, Keys... keys) {
  auto characters = queryList<char>(call, get, keys...);
  characters.push_back('\0');
  return characters.data();
}

template <typename T, typename Get, typename... Keys>
T query(const char* call, Get get, Keys... keys) {
  T value{};
  check(get(keys..., sizeof value, &value, nullptr), call);
  return value;
}

}  // namespace lanewise::opencl
