#pragma once

#include <cmath>

#include "solvers/core/portable.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// The build compiles whatever includes this header once per instruction set, and names that set
// in UNDULA_INSTRUCTION_SET. Each build has its own namespace, so the linker cannot mix them.
namespace undula::UNDULA_INSTRUCTION_SET {

#if defined(__AVX512F__)
inline constexpr int kRegisterBytes = 64;
#elif defined(__AVX2__)
inline constexpr int kRegisterBytes = 32;
#else
inline constexpr int kRegisterBytes = 16;
#endif

/// Without the instruction this is a library call for each lane, which inlining only makes slow to build.
template <class Register>
#ifdef __x86_64__
__attribute__((noinline))
#endif
Register
fused_lanes(Register a, Register b, Register c) {
  for (unsigned n = 0; n < sizeof a / sizeof a[0]; ++n) c[n] = std::fma(a[n], b[n], c[n]);
  return c;
}

/// One SIMD register of neighbours along a row; see Lanes for the interface.
template <class Value>
struct Simd {
  using Real = Value;
  static constexpr int kWidth = kRegisterBytes / sizeof(Real);

  // Attributes are dropped from an alias of a dependent type, but not from a typedef.
  typedef Real Register __attribute__((vector_size(kRegisterBytes)));
  typedef Real Unaligned __attribute__((vector_size(kRegisterBytes), aligned(sizeof(Real))));

  Register lanes;

  static UNDULA_INLINE Simd all(Real value) { return {value - Register{}}; }
  static UNDULA_INLINE Simd load(const Real* from) { return {*reinterpret_cast<const Unaligned*>(from)}; }
  static UNDULA_INLINE Simd load_constant(const Real* from) { return load(from); }
  static UNDULA_INLINE Simd load_once(const Real* from) { return load(from); }
  static UNDULA_INLINE Simd load_shifted(const Real* from, int shift) {
#if defined(__AVX512F__)
    // Every such load would straddle two cache lines, and a wide stencil has eight. Two aligned ones serve
    // all.
    if constexpr (sizeof(Real) == 4) {
      if (shift == 0) return load(from);
      const Real* first = shift < 0 ? from - kWidth : from;
      const __m512i picked =
          _mm512_add_epi32(_mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                           _mm512_set1_epi32((shift + kWidth) % kWidth));
      return {_mm512_permutex2var_ps(load(first).lanes, picked, load(first + kWidth).lanes)};
    }
#endif
    return load(from + shift);
  }
  UNDULA_INLINE void store(Real* to) const { *reinterpret_cast<Unaligned*>(to) = lanes; }

  friend UNDULA_INLINE Simd operator+(const Simd& a, const Simd& b) { return {a.lanes + b.lanes}; }
  friend UNDULA_INLINE Simd operator-(const Simd& a, const Simd& b) { return {a.lanes - b.lanes}; }
  friend UNDULA_INLINE Simd operator*(const Simd& a, const Simd& b) { return {a.lanes * b.lanes}; }
  friend UNDULA_INLINE Simd operator/(const Simd& a, const Simd& b) { return {a.lanes / b.lanes}; }

  friend UNDULA_INLINE Simd abs(const Simd& a) { return {a.lanes < 0 ? -a.lanes : a.lanes + 0}; }

  friend UNDULA_INLINE Simd fma(const Simd& a, const Simd& b, const Simd& c) {
#if defined(__AVX512F__)
    if constexpr (sizeof(Real) == 4) {
      return {_mm512_fmadd_ps(a.lanes, b.lanes, c.lanes)};
    } else {
      return {_mm512_fmadd_pd(a.lanes, b.lanes, c.lanes)};
    }
#elif defined(__AVX2__)
    if constexpr (sizeof(Real) == 4) {
      return {_mm256_fmadd_ps(a.lanes, b.lanes, c.lanes)};
    } else {
      return {_mm256_fmadd_pd(a.lanes, b.lanes, c.lanes)};
    }
#else
    return {fused_lanes(a.lanes, b.lanes, c.lanes)};
#endif
  }
};

}  // namespace undula::UNDULA_INSTRUCTION_SET
