#pragma once

#include <omp.h>

#include "solvers/backends/cpu/flush_subnormals.hpp"
#include "solvers/backends/cpu/row_partition.hpp"
#include "solvers/backends/cpu/simd.hpp"
#include "solvers/backends/site.hpp"

namespace undula::UNDULA_INSTRUCTION_SET {

/// Takes a step in place with one pass over memory: each row gets its second half-step straight
/// after its first. That needs a scheme whose first half looks only forward, and whose second half
/// only backward, by one point.
template <class Scheme, class Real>
class FusedRows {
 public:
  static void advance(const Sweep<Real>& sweep) {
    const int rows = sweep.axis[1].count;
    const int planes = sweep.axis[2].count;
#pragma omp parallel num_threads(threads_for(Index{sweep.axis[0].count} * rows * planes))
    {
      const FlushSubnormals flush;
      const RowBlock block = block_of_thread(rows, planes, omp_get_thread_num(), omp_get_num_threads());
      // The next thread reads a block's last row and plane, and overwrites what they need.
      const int shared_row = block.row_end < rows ? block.row_end - 1 : -1;
      const int shared_plane = block.plane_end < planes ? block.plane_end - 1 : -1;
      for (int k = block.plane_begin; k < block.plane_end; ++k) {
        for (int j = block.row_begin; j < block.row_end; ++j) {
          if (j == shared_row || k == shared_plane) update_row<0>(sweep, j, k);
        }
      }
#pragma omp barrier
      const int band = rows_in_cache(sizeof(Real) * Scheme::kFields * sweep.axis[0].count);
      for (int first = block.row_begin; first < block.row_end; first += band) {
        for (int k = block.plane_begin; k < block.plane_end; ++k) {
          for (int j = first; j < first + band && j < block.row_end; ++j) {
            if (j != shared_row && k != shared_plane) update_row<0>(sweep, j, k);
            update_row<1>(sweep, j, k);
          }
        }
      }
    }
  }

 private:
  using Pack = Simd<Real>;

  template <int kHalf, Layers kLayers>
  static UNDULA_INLINE void update_span(const Sweep<Real>& sweep, int begin, int end, int j, int k) {
    for (int i = begin; i < end; i += Pack::kWidth) {
      const MemorySite<Scheme, Pack, kLayers> site(sweep, {i, j, k});
      Scheme::template update<kHalf>(site);
    }
  }

  template <int kHalf>
  static void update_row(const Sweep<Real>& sweep, int j, int k) {
    const SweepAxis<Real>& row = sweep.axis[0];
    if (sweep.axis[1].in_layer(j) || sweep.axis[2].in_layer(k)) {
      update_span<kHalf, Layers::any>(sweep, 0, row.count, j, k);
    } else {
      update_span<kHalf, Layers::row_only>(sweep, 0, row.low_end, j, k);
      update_span<kHalf, Layers::none>(sweep, row.low_end, row.high_begin, j, k);
      update_span<kHalf, Layers::row_only>(sweep, row.high_begin, row.count, j, k);
    }
  }
};

}  // namespace undula::UNDULA_INSTRUCTION_SET
