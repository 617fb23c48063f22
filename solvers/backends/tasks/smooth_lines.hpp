#pragma once

#include <array>

#include "solvers/core/portable.hpp"
#include "solvers/core/vector.hpp"

namespace undula {

/// Takes a weighted fourth difference off some fields, along the lines through a layer; see Supergrid. A line
/// is changed in place, from its first point on. It reads two points past either end.
template <class Real>
struct SmoothLines {
  static constexpr int kMostFields = 3;

  Index count = 0;  ///< The lines of all the fields.
  Index length = 0;
  Index stride = 0;
  std::array<Index, 2> extents{};  ///< Across the lines, the faster axis first.
  std::array<Index, 2> strides{};
  std::array<Real*, kMostFields> first_point{};
  /// By field: the viscosity at each point from the one before the first to the one after the last, and then
  /// the inverse stretch at each of the line's own.
  std::array<const Real*, kMostFields> tables{};

  UNDULA_INLINE void operator()(Index n) const { smooth_alone(start_of(n), table_of(n)); }

  UNDULA_INLINE Real* start_of(Index n) const { return start_of(n % extents[0], n / extents[0]); }
  UNDULA_INLINE const Real* table_of(Index n) const { return tables[n / extents[0] / extents[1]]; }

  /// The same as smooth<1>(). It reads some points at a time, so that a GPU seldom waits for memory.
  UNDULA_INLINE void smooth_alone(Real* point, const Real* table) const {
    constexpr int kAtOnce = 12;
    // From two points before the next one.
    std::array<Real, kAtOnce + 4> values{point[-2 * stride], point[-stride], point[0], point[stride]};
    for (Index first = 0; first < length; first += kAtOnce, point += kAtOnce * stride) {
      std::array<Real, kAtOnce + 2> bends;
      std::array<Real, kAtOnce> shares;
      UNDULA_UNROLL
      for (int k = 0; k < kAtOnce; ++k) {
        values[k + 4] = first + k < length ? point[(k + 2) * stride] : 0;
        shares[k] = first + k < length ? table[length + 2 + first + k] : 0;
      }
      UNDULA_UNROLL
      for (int k = 0; k < kAtOnce + 2; ++k)
        bends[k] = (first + k < length + 2 ? table[first + k] : 0) *
                   ((values[k] + values[k + 2]) - 2 * values[k + 1]);
      UNDULA_UNROLL
      for (int k = 0; k < kAtOnce; ++k) {
        if (first + k < length)
          point[k * stride] = values[k + 2] - shares[k] * ((bends[k] + bends[k + 2]) - 2 * bends[k + 1]);
      }
      UNDULA_UNROLL
      for (int k = 0; k < 4; ++k) values[k] = values[kAtOnce + k];
    }
  }

  UNDULA_INLINE Real* start_of(Index line, Index row) const {
    return first_point[row / extents[1]] + line * strides[0] + row % extents[1] * strides[1];
  }

  /// N lines together, which must then lie next to each other.
  template <int N>
  UNDULA_INLINE void smooth(Index line, Index row) const {
    Real* point = start_of(line, row);
    const Real* table = tables[row / extents[1]];
    std::array<Real, N> before;
    std::array<Real, N> here;
    const auto bend = [&](const Real* at, Index index, int n) {
      return table[index] * ((at[n - stride] + at[n + stride]) - 2 * at[n]);
    };
    for (int n = 0; n < N; ++n) {
      before[n] = bend(point - stride, 0, n);
      here[n] = bend(point, 1, n);
    }
    for (Index index = 1; index <= length; ++index, point += stride) {
      std::array<Real, N> after;
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n) after[n] = bend(point + stride, index + 1, n);
      const Real share = table[length + 1 + index];
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n) point[n] -= share * ((before[n] + after[n]) - 2 * here[n]);
      before = here;
      here = after;
    }
  }
};

}  // namespace undula
