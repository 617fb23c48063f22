#pragma once

#include <array>
#include <cmath>
#include <type_traits>

#include "solvers/core/portable.hpp"

namespace undula {

/// The values of a few neighbours along a row, as one GPU thread holds them. cpu/simd.hpp has the
/// same interface; point updates are written against it, and call either one a "pack".
template <class Value, int N>
struct alignas(sizeof(Value) * N) Lanes {
  using Real = Value;
  static constexpr int kWidth = N;

  std::array<Real, N> lane;

  template <class ValueOf>
  static UNDULA_INLINE Lanes each(ValueOf&& value_of) {
    Lanes result;
    UNDULA_UNROLL
    for (int n = 0; n < N; ++n) result.lane[n] = value_of(n);
    return result;
  }

  static UNDULA_INLINE Lanes all(Real value) {
    return each([&](int) { return value; });
  }
  static UNDULA_INLINE Lanes load(const Real* aligned) { return *reinterpret_cast<const Lanes*>(aligned); }
  /// The same for values that the kernel never writes, so that the load need not wait for earlier stores.
  static UNDULA_INLINE Lanes load_constant(const Real* aligned) {
#ifdef __CUDA_ARCH__
    if constexpr (N == 4) {
      const float4 values = __ldg(reinterpret_cast<const float4*>(aligned));
      return {{values.x, values.y, values.z, values.w}};
    } else if constexpr (N == 2) {
      const auto values =
          __ldg(reinterpret_cast<const std::conditional_t<sizeof(Real) == 4, float2, double2>*>(aligned));
      return {{values.x, values.y}};
    }
#endif
    return load(aligned);
  }

  /// The same for values that the caches need not keep.
  static UNDULA_INLINE Lanes load_once(const Real* aligned) {
#ifdef __CUDA_ARCH__
    if constexpr (N == 4) {
      const float4 values = __ldcs(reinterpret_cast<const float4*>(aligned));
      return {{values.x, values.y, values.z, values.w}};
    }
#endif
    return load(aligned);
  }

  UNDULA_INLINE void store(Real* aligned) const {
#ifdef __CUDA_ARCH__
    // The caches had better keep what neighbours will read. Besides, nvcc would sometimes store each lane
    // alone.
    if constexpr (N == 4)
      return __stcs(reinterpret_cast<float4*>(aligned), {lane[0], lane[1], lane[2], lane[3]});
    if constexpr (N == 2 && sizeof(Real) == 8)
      return __stcs(reinterpret_cast<double2*>(aligned), {lane[0], lane[1]});
#endif
    *reinterpret_cast<Lanes*>(aligned) = *this;
  }

  /// The pack that starts one point later, given the value that follows this one.
  UNDULA_INLINE Lanes followed_by(Real after) const {
    return each([&](int n) { return n + 1 < N ? lane[(n + 1) % N] : after; });
  }
  UNDULA_INLINE Lanes preceded_by(Real before) const {
    return each([&](int n) { return n > 0 ? lane[(n + N - 1) % N] : before; });
  }

  /// The pack that starts `shift` points from an aligned one, put together from aligned loads.
  static UNDULA_INLINE Lanes load_shifted(const Real* aligned, int shift) {
    if (shift == 1) return load(aligned).followed_by(aligned[N]);
    if (shift == -1) return load(aligned).preceded_by(aligned[-1]);
    return each([&](int n) {
      const int within = ((n + shift) % N + N) % N;
      return load(aligned + (n + shift - within)).lane[within];
    });
  }

  friend UNDULA_INLINE Lanes operator+(const Lanes& a, const Lanes& b) {
    return each([&](int n) { return a.lane[n] + b.lane[n]; });
  }
  friend UNDULA_INLINE Lanes operator-(const Lanes& a, const Lanes& b) {
    return each([&](int n) { return a.lane[n] - b.lane[n]; });
  }
  friend UNDULA_INLINE Lanes operator*(const Lanes& a, const Lanes& b) {
    return each([&](int n) { return a.lane[n] * b.lane[n]; });
  }
  friend UNDULA_INLINE Lanes operator/(const Lanes& a, const Lanes& b) {
    return each([&](int n) { return a.lane[n] / b.lane[n]; });
  }
  friend UNDULA_INLINE Lanes abs(const Lanes& a) {
    return each([&](int n) { return std::fabs(a.lane[n]); });
  }
  friend UNDULA_INLINE Lanes fma(const Lanes& a, const Lanes& b, const Lanes& c) {
    return each([&](int n) { return std::fma(a.lane[n], b.lane[n], c.lane[n]); });
  }
};

}  // namespace undula
