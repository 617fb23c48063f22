#pragma once

#include <cstdint>

#include "solvers/core/numbers.hpp"

// The tasks and reductions for whole arrays of either precision, such as models and traces.
namespace undula {

/// Copies a block times a factor. A stride of zero repeats what it reads.
struct CopyNumbers {
  Index count = 0;
  Index3 extents{};
  Numbers from;
  Index3 from_strides{};
  Numbers to;
  Index3 to_strides{};
  double factor = 1;
  bool adds = false;  ///< To what is there.

  UNDULA_INLINE void operator()(Index n) const {
    const Index3 at = indices_of(n, extents);
    const double value = factor * from[offset_at(at, from_strides)];
    const Index place = offset_at(at, to_strides);
    to.set(place, adds ? to[place] + value : value);
  }
};

/// Lays numbers out in rows, so that a reduction over them has work for all its threads.
struct InRows {
  static constexpr Index kRow = 2048;

  explicit InRows(Index count) : extents{kRow, divide_up(count, kRow), 1} {}

  Index3 extents;
};

/// The greatest of some values times a sign, or NaN if there is none. Each is a number times `scale`, over
/// its divisor if it has one. NaNs are left out, and so is whatever does not exceed `floor`.
struct Greatest : InRows {
  /// Bits that are ordered as the values are, with zero below them all.
  using Result = std::uint64_t;
  static constexpr Result kSign = Result{1} << 63U;

  Numbers numbers;
  double scale = 1;
  double sign = 1;
  double floor = std::numeric_limits<double>::quiet_NaN();
  Numbers divisors{};

  UNDULA_INLINE Result operator()(Index i, Index j, Index /*k*/) const {
    const Index n = j * kRow + i;
    if (n >= numbers.size) return 0;
    double value = scale * numbers[n];
    if (divisors.size > 0) value /= divisors[n];
    if (value != value || value <= floor) return 0;
    value *= sign;
    Result bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return (bits & kSign) != 0 ? ~bits : bits | kSign;
  }
  static UNDULA_INLINE Result combine(Result a, Result b) { return a > b ? a : b; }
  static UNDULA_INLINE double finish(Result ordered) {
    const Result bits = (ordered & kSign) != 0 ? ordered & ~kSign : ~ordered;
    double value = 0;
    __builtin_memcpy(&value, &bits, sizeof bits);
    return value;
  }
};

/// A sum over the pairs of numbers that two arrays have at each place.
struct SumOverPairs : InRows {
  using Result = double;
  enum class Of {
    products,   ///< But for those that are NaN.
    mismatches  ///< It counts the pairs that differ, as one with a NaN does.
  };

  Of terms = Of::products;
  Numbers first;
  Numbers second;

  UNDULA_INLINE double operator()(Index i, Index j, Index /*k*/) const {
    const Index n = j * kRow + i;
    if (n >= first.size) return 0;
    if (terms == Of::mismatches) return first[n] != second[n] ? 1 : 0;
    const double product = first[n] * second[n];
    return product == product ? product : 0;
  }
  static UNDULA_INLINE double combine(double a, double b) { return a + b; }
  static UNDULA_INLINE double finish(double sum) { return sum; }
};

/// A checksum of 32 bits, which depends on the numbers and their places but not on the order of the sum.
struct Fingerprint : InRows {
  using Result = std::uint32_t;

  Numbers numbers;

  UNDULA_INLINE Result operator()(Index i, Index j, Index /*k*/) const {
    constexpr std::uint64_t kScrambler = 0x9E3779B97F4A7C15;
    const Index n = j * kRow + i;
    if (n >= numbers.size) return 0;
    const double value = numbers[n];
    std::uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    bits = (bits ^ bits >> 32U) * kScrambler + static_cast<std::uint64_t>(n);
    return static_cast<Result>((bits ^ bits >> 32U) * kScrambler >> 32U);
  }
  static UNDULA_INLINE Result combine(Result a, Result b) { return a + b; }
  static UNDULA_INLINE double finish(Result sum) { return sum; }
};

}  // namespace undula
