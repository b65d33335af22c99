// What NVIDIA's headers give a kernel, for a host that has only clang. The maths is libclc's.
#pragma once
#pragma clang system_header

#define __CUDACC__ 1
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
// Without debug information, a fault in one of these is reported at the line that called it.
#define __BUILTIN static __device__ inline __attribute__((always_inline, nodebug))

typedef __SIZE_TYPE__ size_t;
typedef unsigned long long __u64;

// Vectors

#define __VECTORS(name, T)                                                                         \
  struct name##1 { T x; };                                                                         \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                             \
  struct name##3 { T x, y, z; };                                                                   \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                  \
  __host__ __BUILTIN name##1 make_##name##1(T x) { return {x}; }                                   \
  __host__ __BUILTIN name##2 make_##name##2(T x, T y) { return {x, y}; }                           \
  __host__ __BUILTIN name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                   \
  __host__ __BUILTIN name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
__VECTORS(char, signed char)
__VECTORS(uchar, unsigned char)
__VECTORS(short, short)
__VECTORS(ushort, unsigned short)
__VECTORS(int, int)
__VECTORS(uint, unsigned)
__VECTORS(long, long)
__VECTORS(ulong, unsigned long)
__VECTORS(longlong, long long)
__VECTORS(ulonglong, __u64)
__VECTORS(float, float)
__VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
};

#include <__clang_cuda_builtin_vars.h>

#define __AS_VECTOR(name)                                                                          \
  __device__ inline __cuda_builtin_##name##_t::operator dim3() const { return {x, y, z}; }         \
  __device__ inline __cuda_builtin_##name##_t::operator uint3() const { return {x, y, z}; }
__AS_VECTOR(threadIdx)
__AS_VECTOR(blockIdx)
__AS_VECTOR(blockDim)
__AS_VECTOR(gridDim)

// The C library

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t);
__device__ void free(void *);
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t);
}
__device__ inline void *operator new(size_t bytes) { return malloc(bytes); }
__device__ inline void *operator new[](size_t bytes) { return malloc(bytes); }
__device__ inline void operator delete(void *at) noexcept { free(at); }
__device__ inline void operator delete[](void *at) noexcept { free(at); }
__device__ inline void operator delete(void *at, size_t) noexcept { free(at); }
__device__ inline void operator delete[](void *at, size_t) noexcept { free(at); }
#ifdef NDEBUG
#define assert(holds) ((void)0)
#else
#define assert(holds)                                                                              \
  ((holds) ? (void)0 : __assertfail(#holds, __FILE__, __LINE__, __PRETTY_FUNCTION__, 1))
#endif
__BUILTIN void *memcpy(void *to, const void *from, size_t n) { return __builtin_memcpy(to, from, n); }
__BUILTIN void *memset(void *to, int byte, size_t n) { return __builtin_memset(to, byte, n); }
__BUILTIN long clock() { return __nvvm_read_ptx_sreg_clock(); }
__BUILTIN long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__BUILTIN void __trap() { __builtin_trap(); }

// Maths. These C++ names are mangled as libclc's are. As in <cmath>, an integer counts as a double.

#define __UNARY(name)                                                                              \
  __device__ float name(float);                                                                    \
  __device__ double name(double);                                                                  \
  template <class T, class = decltype(T() % 1)> __BUILTIN double name(T x) { return name(1.0 * x); } \
  __BUILTIN float name##f(float x) { return name(x); }
#define __BINARY(name)                                                                             \
  __device__ float name(float, float);                                                             \
  __device__ double name(double, double);                                                          \
  template <class A, class B> __BUILTIN auto name(A x, B y) -> decltype(1.0 * x * y) {             \
    return name(1.0 * x, 1.0 * y);                                                                 \
  }                                                                                                \
  __BUILTIN float name##f(float x, float y) { return name(x, y); }
__UNARY(acos) __UNARY(acosh) __UNARY(asin) __UNARY(asinh) __UNARY(atan) __UNARY(atanh)
__UNARY(cbrt) __UNARY(ceil) __UNARY(cos) __UNARY(cosh) __UNARY(cospi) __UNARY(erf) __UNARY(erfc)
__UNARY(exp) __UNARY(exp10) __UNARY(exp2) __UNARY(expm1) __UNARY(fabs) __UNARY(floor)
__UNARY(lgamma) __UNARY(log) __UNARY(log10) __UNARY(log1p) __UNARY(log2) __UNARY(logb)
__UNARY(rint) __UNARY(round) __UNARY(rsqrt) __UNARY(sin) __UNARY(sinh) __UNARY(sinpi)
__UNARY(sqrt) __UNARY(tan) __UNARY(tanh) __UNARY(tgamma) __UNARY(trunc)
__BINARY(atan2) __BINARY(copysign) __BINARY(fdim) __BINARY(fmax) __BINARY(fmin) __BINARY(fmod)
__BINARY(hypot) __BINARY(nextafter) __BINARY(pow) __BINARY(remainder)

#define __REAL(T, f)                                                                               \
  __BUILTIN T fma##f(T a, T b, T c) { return __builtin_fma##f(a, b, c); }                          \
  __BUILTIN void sincos##f(T x, T *sine, T *cosine) { *sine = sin(x), *cosine = cos(x); }          \
  __BUILTIN void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); }    \
  __BUILTIN bool isnan(T x) { return __builtin_isnan(x); }                                         \
  __BUILTIN bool isinf(T x) { return __builtin_isinf(x); }                                         \
  __BUILTIN bool isfinite(T x) { return __builtin_isfinite(x); }                                   \
  __BUILTIN bool signbit(T x) { return __builtin_signbit(x); }                                     \
  __BUILTIN T abs(T x) { return fabs(x); }                                                         \
  __BUILTIN T min(T a, T b) { return fmin(a, b); }                                                 \
  __BUILTIN T max(T a, T b) { return fmax(a, b); }
__REAL(float, f)
__REAL(double, )
__BUILTIN float fma(float a, float b, float c) { return fmaf(a, b, c); }

template <class A, class B> __BUILTIN auto min(A a, B b) -> decltype(a + b) {
  return (decltype(a + b))b < (decltype(a + b))a ? b : a;
}
template <class A, class B> __BUILTIN auto max(A a, B b) -> decltype(a + b) {
  return (decltype(a + b))b > (decltype(a + b))a ? b : a;
}
template <class T> __BUILTIN auto abs(T x) -> decltype(x % 1) { return x < 0 ? -x : x; }

// Intrinsics

#define __ALIAS(result, name, argument, value)                                                     \
  __BUILTIN result name(argument x) { return value; }
__ALIAS(float, __sinf, float, __nvvm_sin_approx_f(x))
__ALIAS(float, __cosf, float, __nvvm_cos_approx_f(x))
__ALIAS(float, __log2f, float, __nvvm_lg2_approx_f(x))
__ALIAS(float, __logf, float, __log2f(x) * 0.693147181f)
__ALIAS(float, __expf, float, __nvvm_ex2_approx_f(x * 1.44269504f))
__ALIAS(float, __saturatef, float, __nvvm_saturate_f(x))
__ALIAS(float, __frcp_rn, float, __nvvm_rcp_rn_f(x))
__ALIAS(float, __fsqrt_rn, float, __nvvm_sqrt_rn_f(x))
__ALIAS(int, __float2int_rn, float, __nvvm_f2i_rn(x))
__ALIAS(int, __float2int_rz, float, __nvvm_f2i_rz(x))
__ALIAS(int, __float2int_rd, float, __nvvm_f2i_rm(x))
__ALIAS(int, __float2int_ru, float, __nvvm_f2i_rp(x))
__ALIAS(float, __int_as_float, int, __builtin_bit_cast(float, x))
__ALIAS(float, __uint_as_float, unsigned, __builtin_bit_cast(float, x))
__ALIAS(int, __float_as_int, float, __builtin_bit_cast(int, x))
__ALIAS(unsigned, __float_as_uint, float, __builtin_bit_cast(unsigned, x))
__ALIAS(double, __longlong_as_double, long long, __builtin_bit_cast(double, x))
__ALIAS(long long, __double_as_longlong, double, __builtin_bit_cast(long long, x))
__ALIAS(int, __popc, unsigned, __builtin_popcount(x))
__ALIAS(int, __popcll, __u64, __builtin_popcountll(x))
__ALIAS(int, __clz, int, x ? __builtin_clz(x) : 32)
__ALIAS(int, __clzll, long long, x ? __builtin_clzll(x) : 64)
__ALIAS(int, __ffs, int, __builtin_ffs(x))
__ALIAS(int, __ffsll, long long, __builtin_ffsll(x))
__ALIAS(unsigned, __brev, unsigned, __builtin_bitreverse32(x))
__ALIAS(__u64, __brevll, __u64, __builtin_bitreverse64(x))
__BUILTIN float __powf(float x, float y) { return __nvvm_ex2_approx_f(y * __log2f(x)); }
__BUILTIN float __fdividef(float x, float y) { return __nvvm_div_approx_f(x, y); }
__BUILTIN float __fadd_rn(float x, float y) { return __nvvm_add_rn_f(x, y); }
__BUILTIN float __fmul_rn(float x, float y) { return __nvvm_mul_rn_f(x, y); }
__BUILTIN float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
__BUILTIN void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
__BUILTIN int __mul24(int a, int b) { return __nvvm_mul24_i(a, b); }
__BUILTIN unsigned __umul24(unsigned a, unsigned b) { return __nvvm_mul24_ui(a, b); }
__BUILTIN int __mulhi(int a, int b) { return __nvvm_mulhi_i(a, b); }
__BUILTIN unsigned __umulhi(unsigned a, unsigned b) { return __nvvm_mulhi_ui(a, b); }
__BUILTIN __u64 __umul64hi(__u64 a, __u64 b) { return __nvvm_mulhi_ull(a, b); }
template <class T> __BUILTIN T __ldg(const T *at) { return *at; }

// Barriers, votes and shuffles

__BUILTIN void __threadfence_block() { __nvvm_membar_cta(); }
__BUILTIN void __threadfence() { __nvvm_membar_gl(); }
__BUILTIN void __threadfence_system() { __nvvm_membar_sys(); }
__BUILTIN void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }
__ALIAS(int, __syncthreads_count, int, __nvvm_bar0_popc(x))
__ALIAS(int, __syncthreads_and, int, __nvvm_bar0_and(x))
__ALIAS(int, __syncthreads_or, int, __nvvm_bar0_or(x))
__BUILTIN unsigned __activemask() { return __nvvm_activemask(); }
__BUILTIN int __all_sync(unsigned mask, int holds) { return __nvvm_vote_all_sync(mask, holds); }
__BUILTIN int __any_sync(unsigned mask, int holds) { return __nvvm_vote_any_sync(mask, holds); }
__BUILTIN unsigned __ballot_sync(unsigned mask, int holds) { return __nvvm_vote_ballot_sync(mask, holds); }
__BUILTIN unsigned __match_any_sync(unsigned mask, unsigned x) { return __nvvm_match_any_sync_i32(mask, x); }

#define __REDUCE(name, T, operation)                                                               \
  __BUILTIN T __reduce_##name##_sync(unsigned mask, T x) { return __nvvm_redux_sync_##operation(x, mask); }
__REDUCE(add, int, add) __REDUCE(min, int, min) __REDUCE(max, int, max)
__REDUCE(add, unsigned, add) __REDUCE(min, unsigned, umin) __REDUCE(max, unsigned, umax)
__REDUCE(and, unsigned, and) __REDUCE(or, unsigned, or) __REDUCE(xor, unsigned, xor)

#define __SHUFFLE(name, mode, edge)                                                                \
  template <class T> __BUILTIN auto name(unsigned mask, T x, int lane, int width = 32) -> decltype(+x) { \
    union { decltype(+x) whole; int words[sizeof(+x) / 4]; } value = {x};                          \
    for (int &word : value.words)                                                                  \
      word = __nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32 - width) << 8 | edge);            \
    return value.whole;                                                                            \
  }
__SHUFFLE(__shfl_sync, idx, 31)
__SHUFFLE(__shfl_up_sync, up, 0)
__SHUFFLE(__shfl_down_sync, down, 31)
__SHUFFLE(__shfl_xor_sync, bfly, 31)

// Atomics

#define __ATOMIC(name, T, operation)                                                               \
  __BUILTIN T name(T *at, T x) { return __atomic_##operation(at, x, __ATOMIC_RELAXED); }
#define __INTEGER_ATOMICS(T)                                                                       \
  __ATOMIC(atomicAdd, T, fetch_add)                                                                \
  __ATOMIC(atomicSub, T, fetch_sub)                                                                \
  __ATOMIC(atomicMin, T, fetch_min)                                                                \
  __ATOMIC(atomicMax, T, fetch_max)                                                                \
  __ATOMIC(atomicAnd, T, fetch_and)                                                                \
  __ATOMIC(atomicOr, T, fetch_or)                                                                  \
  __ATOMIC(atomicXor, T, fetch_xor)                                                                \
  __ATOMIC(atomicExch, T, exchange_n)                                                              \
  __BUILTIN T atomicCAS(T *at, T expected, T desired) {                                            \
    __atomic_compare_exchange_n(at, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    return expected;                                                                               \
  }
__INTEGER_ATOMICS(int)
__INTEGER_ATOMICS(unsigned)
__INTEGER_ATOMICS(long long)
__INTEGER_ATOMICS(__u64)
__BUILTIN float atomicAdd(float *at, float x) { return __nvvm_atom_add_gen_f(at, x); }
__BUILTIN double atomicAdd(double *at, double x) { return __nvvm_atom_add_gen_d(at, x); }
__BUILTIN float atomicExch(float *at, float x) { return __int_as_float(atomicExch((int *)at, __float_as_int(x))); }
__BUILTIN unsigned atomicInc(unsigned *at, unsigned most) { return __nvvm_atom_inc_gen_ui(at, most); }
__BUILTIN unsigned atomicDec(unsigned *at, unsigned most) { return __nvvm_atom_dec_gen_ui(at, most); }
