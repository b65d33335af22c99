#pragma once

#include <type_traits>

// The vendors' headers use enums where ours use int. The two are passed alike.
template <typename T, typename = void>
struct Plain {
  using type = T;
};
template <typename T>
struct Plain<T, std::enable_if_t<std::is_enum_v<T> && sizeof(T) == sizeof(int)>> {
  using type = int;
};
template <typename T>
struct Plain<T*> {
  using type = typename Plain<T>::type*;
};
template <typename Result, typename... Parameters>
struct Plain<Result(Parameters...)> {
  using type = typename Plain<Result>::type(typename Plain<Parameters>::type...);
};

template <typename Ours, typename Theirs>
constexpr bool kSameAbi = std::is_same_v<Ours, typename Plain<Theirs>::type>;
