#pragma once

#include <array>

#include "solvers/core/portable.hpp"
#include "solvers/core/vector.hpp"

// The tasks that keep the history of some fields, and correlate two of them for a gradient.
namespace undula {

/// The points of a history lie in blocks of so many. A block holds all its rows, one after another.
inline constexpr int kInHistoryBlock = 32;

/// A box of a field, whose points are numbered in storage order.
struct NumberedBox {
  std::array<unsigned, 2> extents{};
  std::array<Index, 2> strides{};  ///< Between its rows, and between its planes.

  UNDULA_INLINE std::array<unsigned, 3> point_of(unsigned number) const {
    const unsigned line = number / extents[0];
    const unsigned plane = line / extents[1];
    return {number - line * extents[0], line - plane * extents[1], plane};
  }
  UNDULA_INLINE Index offset_of(const std::array<unsigned, 3>& point) const {
    return point[0] + point[1] * strides[0] + point[2] * strides[1];
  }
  UNDULA_INLINE Index offset_of(Index number) const {
    return offset_of(point_of(static_cast<unsigned>(number)));
  }
};

/// Writes a box of a field to one row of a history.
template <class Real>
struct KeepSample {
  Index count = 0;
  NumberedBox box;
  const Real* field = nullptr;
  Real* row = nullptr;
  Index rows = 0;  ///< In a block.
  Real weight = 1;
  bool subtracts = false;       ///< What the row held is taken from the field times the weight.
  Real factor = 1;              ///< On all of that.
  const Real* other = nullptr;  ///< A field that is subtracted instead.

  UNDULA_INLINE void operator()(Index n) const { take(n, box.offset_of(n)); }

  UNDULA_INLINE void take(Index n, Index offset) const {
    const Real value = weight * field[offset];
    Real& kept = row[rows == 1 ? n : n / kInHistoryBlock * rows * kInHistoryBlock + n % kInHistoryBlock];
    kept = factor * (other != nullptr ? value - other[offset] : subtracts ? value - kept : value);
  }
};

/// The Fourier transform of each point's history, in place. The history is a polynomial in the delay x of one
/// sample. Its first `lines` rows are the real parts of that polynomial's remainder by x^lines + i, and the
/// others the imaginary parts. Each stage splits a divisor x^2m - r^2 into x^m - r and x^m + r, until the
/// remainders are the values at the roots. Their conjugates are all the other roots of x^(2 lines) + 1.
template <class Real>
struct TransformHistories {
  Index count = 0;
  int lines = 0;  ///< A power of two.
  /// The r of each divisor, with the two parts side by side. Number n splits into 2n and 2n + 1, from 1 on.
  const Real* roots = nullptr;
  Real* histories = nullptr;

  UNDULA_INLINE void operator()(Index n) const { transform<1>(n); }

  /// N points of a block together. Several stages are taken at once, since each pass goes through memory.
  template <int N>
  UNDULA_INLINE void transform(Index point) const {
    Real* first = histories + point / kInHistoryBlock * 2 * lines * kInHistoryBlock + point % kInHistoryBlock;
    int divisors = 1;
    for (; 8 * divisors <= lines; divisors *= 8) take_stages<3, N>(first, divisors);
    if (4 * divisors == lines) take_stages<2, N>(first, divisors);
    if (2 * divisors == lines) take_stages<1, N>(first, divisors);
  }

  template <int kStages, int N>
  UNDULA_INLINE void take_stages(Real* first, int divisors) const {
    constexpr int kRows = 1 << kStages;
    const int span = lines / divisors / kRows;
    for (int divisor = 0; divisor < divisors; ++divisor) {
      for (int row = divisor * kRows * span; row < (divisor * kRows + 1) * span; ++row) {
        const auto at = [&](int part, int q) UNDULA_LAMBDA {
          return first + Index{part * lines + row + q * span} * kInHistoryBlock;
        };
        std::array<std::array<std::array<Real, N>, kRows>, 2> values;
        UNDULA_UNROLL
        for (int q = 0; q < 2 * kRows; ++q) {
          for (int n = 0; n < N; ++n) values[q / kRows][q % kRows][n] = at(q / kRows, q % kRows)[n];
        }
        UNDULA_UNROLL
        for (int pair = 0; pair < kStages * kRows / 2; ++pair) {
          const int stage = pair / (kRows / 2);
          const int gap = kRows / 2 >> stage;
          const int part = pair % (kRows / 2) / gap;
          const int low = 2 * part * gap + pair % gap;
          const Real* root = roots + 2 * (((divisors + divisor) << stage) + part);
          split<N>(root[0], root[1], values[0][low], values[1][low], values[0][low + gap],
                   values[1][low + gap]);
        }
        UNDULA_UNROLL
        for (int q = 0; q < 2 * kRows; ++q) {
          for (int n = 0; n < N; ++n) at(q / kRows, q % kRows)[n] = values[q / kRows][q % kRows][n];
        }
      }
    }
  }

  template <int N, class Values>
  static UNDULA_INLINE void split(Real cosine, Real sine, Values& low_real, Values& low_imaginary,
                                  Values& high_real, Values& high_imaginary) {
    for (int n = 0; n < N; ++n) {
      const Real real = cosine * high_real[n] - sine * high_imaginary[n];
      const Real imaginary = cosine * high_imaginary[n] + sine * high_real[n];
      high_real[n] = low_real[n] - real;
      high_imaginary[n] = low_imaginary[n] - imaginary;
      low_real[n] += real;
      low_imaginary[n] += imaginary;
    }
  }
};

/// Adds a sum of products of such transforms to another, times a factor for each line.
template <class Real>
struct MultiplyTransforms {
  static constexpr int kMostPairs = 3;

  Index count = 0;  ///< The points times the lines.
  int lines = 0;
  int pairs = 0;
  std::array<std::array<const Real*, 2>, kMostPairs> transforms{};
  const Real* factors = nullptr;
  Real* sums = nullptr;

  UNDULA_INLINE void operator()(Index n) const { add_to<1>(n); }

  /// N points of a block together.
  template <int N>
  UNDULA_INLINE void add_to(Index n) const {
    const Index apart = Index{lines} * kInHistoryBlock;
    const Index in_block = n & (apart - 1);
    const Index place = 2 * n - in_block;
    std::array<Real, N> real{};
    std::array<Real, N> imaginary{};
    UNDULA_UNROLL
    for (int pair = 0; pair < kMostPairs; ++pair) {
      if (pair >= pairs) continue;
      const Real* a = transforms[pair][0] + place;
      const Real* b = transforms[pair][1] + place;
      for (int k = 0; k < N; ++k) {
        real[k] += a[k] * b[k] - a[k + apart] * b[k + apart];
        imaginary[k] += a[k] * b[k + apart] + a[k + apart] * b[k];
      }
    }
    const Real cosine = factors[in_block / kInHistoryBlock * 2];
    const Real sine = factors[in_block / kInHistoryBlock * 2 + 1];
    for (int k = 0; k < N; ++k) sums[place + k] += cosine * real[k] - sine * imaginary[k];
    for (int k = 0; k < N; ++k) sums[place + apart + k] += cosine * imaginary[k] + sine * real[k];
  }
};

}  // namespace undula
