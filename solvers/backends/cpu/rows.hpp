#pragma once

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
};

template <class Scheme, int kHalf, Layers kLayers, class Real>
UNDULA_INLINE void update_span(const Sweep<Real>& sweep, int begin, int end, const Row& row) {
  using Site = MemorySite<Scheme, Simd<Real>, kLayers>;
  for (int i = begin; i < end; i += Simd<Real>::kWidth) {
    // A wide stencil has more streams than the processor's own prefetcher follows.
    if constexpr (Scheme::kForm != SchemeForm::curl_pair) {
      const std::array later{i, row.later_j, row.later_k};
      for_each_stream<Scheme, kHalf>(sweep, later, Site::pack_at(sweep, later),
                                     [](const void* address)
                                         UNDULA_LAMBDA { __builtin_prefetch(address, 0, 2); });
    }
    Scheme::template update<kHalf>(Site(sweep, {i, row.j, row.k}, Site::pack_at(sweep, {i, row.j, row.k})));
  }
}

/// One half-step of one row. Only the points in an absorbing layer pay for asking about it.
template <class Scheme, int kHalf, class Real>
UNDULA_INLINE void update_row(const Sweep<Real>& sweep, const Row& at) {
  const SweepAxis<Real>& row = sweep.axis[0];
  const bool all_in_layer = sweep.axis[1].in_layer(at.j) || sweep.axis[2].in_layer(at.k);
  const int plain_begin = all_in_layer || row.low_end > row.used ? row.used : row.low_end;
  const int plain_end = all_in_layer || row.high_begin > row.used ? row.used : row.high_begin;
  if (plain_begin < plain_end) update_span<Scheme, kHalf, Layers::none>(sweep, plain_begin, plain_end, at);
  // Both ends share one copy of the code.
  for (int end = 0; end < 2; ++end) {
    update_span<Scheme, kHalf, Layers::any>(sweep, end == 0 ? 0 : plain_end,
                                            end == 0 ? plain_begin : row.used, at);
  }
}

}  // namespace undula::UNDULA_INSTRUCTION_SET
