#pragma once

#include "solvers/backends/cpu/row_events.hpp"
#include "solvers/backends/cpu/simd.hpp"
#include "solvers/backends/site.hpp"
#include "solvers/backends/streams.hpp"

namespace undula::UNDULA_INSTRUCTION_SET {

/// A row, and the one whose values should meanwhile be on their way from memory.
struct Row {
  int j = 0;
  int k = 0;
  int later_j = 0;
  int later_k = 0;

  /// Row j of plane k, in a band of the rows [first, end) that goes on up to `end_plane`.
  static UNDULA_INLINE Row in_band(int j, int k, int first, int end, int end_plane) {
    constexpr int kRowsAhead = 3;
    const int later = j + kRowsAhead;
    if (later < end) return {j, k, later, k};
    return {j, k, first + (later - end) % (end - first), k + 1 < end_plane ? k + 1 : k};
  }
};

template <class Scheme, int kHalf, Stretching kStretching, class Real>
UNDULA_INLINE void update_span(const Sweep<Real>& sweep, int begin, int end, const Row& row) {
  using Site = MemorySite<Scheme, Simd<Real>, kStretching>;
  for (int i = begin; i < end; i += Simd<Real>::kWidth) {
    // There are more streams than the processor's own prefetcher follows.
    const std::array later{i, row.later_j, row.later_k};
    for_each_stream<Scheme, kHalf>(sweep, later, Site::pack_at(sweep, later),
                                   [](const void* address)
                                       UNDULA_LAMBDA { __builtin_prefetch(address, 0, 2); });
    Scheme::template update<kHalf>(Site(sweep, {i, row.j, row.k}, Site::pack_at(sweep, {i, row.j, row.k})));
  }
}

/// What a row reads once: which coefficients it has, and the memory of the layers at its ends.
template <class Scheme, class Real>
UNDULA_INLINE void prefetch_row_ends(const Sweep<Real>& sweep, int j, int k) {
  const SweepAxis<Real>& row = sweep.axis[0];
  if (Scheme::kDenseArrays == 0)
    __builtin_prefetch(sweep.pack_of_run +
                       (Index{k} * sweep.axis[1].count + j + 1) * (row.count / kPackWidth));
  const Real* memory = sweep.state + row.memory_start + j * row.memory_stride[1] + k * row.memory_stride[2];
  for (int n = 0; n < Scheme::kLayerMemories; ++n) {
    for (Index i = 0; i < row.memory_stride[1]; i += 64 / sizeof(Real))
      __builtin_prefetch(memory + n * row.memory_size + i, 1, 2);
  }
}

/// One half-step of one row. Only the points in an absorbing layer pay for asking about it.
template <class Scheme, int kHalf, class Real>
UNDULA_INLINE void update_row(const Sweep<Real>& sweep, const Row& at) {
  const SweepAxis<Real>& row = sweep.axis[0];
  prefetch_row_ends<Scheme>(sweep, at.later_j, at.later_k);
  const bool all_in_layer = sweep.axis[1].in_layer(at.j) || sweep.axis[2].in_layer(at.k);
  const int plain_begin = all_in_layer || row.low_end > row.used ? row.used : row.low_end;
  const int plain_end = all_in_layer || row.high_begin > row.used ? row.used : row.high_begin;
  if (plain_begin < plain_end)
    update_span<Scheme, kHalf, Stretching::scaled>(sweep, plain_begin, plain_end, at);
  // Both ends share one copy of the code.
  for (int end = 0; end < 2; ++end) {
    update_span<Scheme, kHalf, Stretching::any>(sweep, end == 0 ? 0 : plain_end,
                                                end == 0 ? plain_begin : row.used, at);
  }
}

template <int kRadius, class Real>
UNDULA_INLINE void remember_span(const Sweep<Real>& sweep, int axis, int begin, int end, int j, int k) {
  for (int i = begin; i < end; i += Simd<Real>::kWidth)
    remember_slope<kRadius, Simd<Real>>(sweep, axis, {i, j, k});
}

/// One phase of some rows of a plane.
template <class Scheme, int kPhase, class Real>
__attribute__((noinline)) void update_rows(const Sweep<Real>& shared, const Rows& rows) {
  constexpr bool kSecondOrder = Scheme::kSecondDifferences;
  // No store can reach a private copy, so its weights stay in registers.
  const Sweep<Real> sweep = shared;
  const SweepAxis<Real>& row = sweep.axis[0];
  const int k = rows.plane;
  for (int j = rows.first; j < rows.end; ++j) {
    if (kSecondOrder && sweep.whole_rows == (kPhase == 1)) {
      remember_span<Scheme::kRadius>(sweep, 0, 0, row.damped_low_end, j, k);
      remember_span<Scheme::kRadius>(sweep, 0, row.damped_high_begin, row.count, j, k);
    }
    if constexpr (kSecondOrder && kPhase == 0) {
      if (sweep.axis[1].is_damped(j)) remember_span<Scheme::kRadius>(sweep, 1, 0, row.used, j, k);
      if (sweep.axis[2].is_damped(k)) remember_span<Scheme::kRadius>(sweep, 2, 0, row.used, j, k);
    } else {
      update_row<Scheme, kPhase>(sweep, Row::in_band(j, k, rows.first, rows.end, sweep.axis[2].count));
    }
  }
}

}  // namespace undula::UNDULA_INSTRUCTION_SET
