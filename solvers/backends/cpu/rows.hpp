#pragma once

#include "solvers/backends/cpu/simd.hpp"
#include "solvers/backends/site.hpp"

namespace undula::UNDULA_INSTRUCTION_SET {

template <class Scheme, int kHalf, Layers kLayers, class Real>
UNDULA_INLINE void update_span(const Sweep<Real>& sweep, int begin, int end, int j, int k) {
  using Site = MemorySite<Scheme, Simd<Real>, kLayers>;
  for (int i = begin; i < end; i += Simd<Real>::kWidth) {
    Scheme::template update<kHalf>(Site(sweep, {i, j, k}, Site::pack_at(sweep, {i, j, k})));
  }
}

/// One half-step of one row. Only the points in an absorbing layer pay for asking about it.
template <class Scheme, int kHalf, class Real>
UNDULA_INLINE void update_row(const Sweep<Real>& sweep, int j, int k) {
  const SweepAxis<Real>& row = sweep.axis[0];
  const bool all_in_layer = sweep.axis[1].in_layer(j) || sweep.axis[2].in_layer(k);
  const int plain_begin = all_in_layer || row.low_end > row.used ? row.used : row.low_end;
  const int plain_end = all_in_layer || row.high_begin > row.used ? row.used : row.high_begin;
  if (plain_begin < plain_end) update_span<Scheme, kHalf, Layers::none>(sweep, plain_begin, plain_end, j, k);
  // Both ends share one copy of the code.
  for (int end = 0; end < 2; ++end) {
    update_span<Scheme, kHalf, Layers::any>(sweep, end == 0 ? 0 : plain_end, end == 0 ? plain_begin : row.used, j, k);
  }
}

}  // namespace undula::UNDULA_INSTRUCTION_SET
