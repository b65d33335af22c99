// What the instruction oracle's expressions are written in: the host's own arithmetic.
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using s8 = int8_t;
using s16 = int16_t;
using s32 = int32_t;
using s64 = int64_t;
using wide = __int128;
using uwide = unsigned __int128;
using f32 = float;
using f64 = double;
using real = long double;

template <class To, class From>
To bits(From from) {
  To to{};
  std::memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

// Rounds in the current mode to a format of `digits` bits, whose exponents run from 1 - `top` to `top`.
inline real narrow(real x, int digits, int top) {
  if (!std::isfinite(x) || x == 0) return x;
  const int unit = std::max(std::ilogb(x), 1 - top) - digits + 1;
  const real rounded = std::ldexp(std::rint(std::ldexp(x, -unit)), unit);
  const real largest = std::ldexp(2 - std::ldexp(1.0L, 1 - digits), top);
  if (std::fabs(rounded) <= largest) return rounded;
  volatile float overflowed = std::copysign(3e38f, x);
  overflowed = overflowed * 2;
  return std::copysign(std::isinf(overflowed) ? INFINITY : largest, x);
}

// A sticky last bit lets the result be rounded again.
inline real fusedSticky(real a, real b, real c) {
  std::fesetround(FE_TOWARDZERO);
  std::feclearexcept(FE_INEXACT);
  real sum = std::fma(a, b, c);
  if (std::fetestexcept(FE_INEXACT)) *reinterpret_cast<u8*>(&sum) |= 1;
  std::fesetround(FE_TONEAREST);
  return sum;
}

inline real from_f16(u64 x) {
  const int exponent = x >> 10 & 31, fraction = x & 1023;
  const real size = exponent == 31 ? (fraction ? NAN : INFINITY) : std::ldexp(fraction + (exponent ? 1024 : 0), std::max(exponent, 1) - 25);
  return x & 0x8000 ? -size : size;
}
inline real from_bf16(u64 x) { return bits<f32>(u32(x << 16)); }

inline u64 to_f32(f32 x) { return x != x ? 0x7fffffff : bits<u32>(x); }
inline u64 to_f64(f64 x) { return x != x ? 0xfff8000000000000 : bits<u64>(x); }
inline u64 to_bf16(real x) { return to_f32(narrow(x, 8, 127)) >> 16; }
inline u64 to_f16(real x) {
  if (x != x) return 0x7fff;
  const real size = std::fabs(narrow(x, 11, 15));
  u64 code = 0;
  for (u64 step = 0x4000; step > 0; step /= 2) code += from_f16(code + step) <= size ? step : 0;
  return code | (std::signbit(x) ? 0x8000 : 0);
}

inline f32 ftz(f32 x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.f, x) : x; }
template <class T>
T sat(T x) { return x > 0 ? std::min<T>(x, 1) : 0; }
template <class T>
T least(T a, T b) { return a == b ? (std::signbit(a) ? a : b) : a != a ? b : b != b ? a : std::min(a, b); }

template <class T, class From>
T clamped(From x) {
  using limits = std::numeric_limits<T>;
  return x <= From(limits::min()) ? limits::min() : x >= From(limits::max()) ? limits::max() : T(x);
}

template <class Bit>
u64 bitwise(int width, Bit bit) {
  u64 result = 0;
  for (int i = 0; i < width; i++) result |= u64(bit(i) & 1) << i;
  return result;
}
