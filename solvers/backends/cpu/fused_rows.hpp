#pragma once

#include <omp.h>

#include "solvers/backends/cpu/flush_subnormals.hpp"
#include "solvers/backends/cpu/row_partition.hpp"
#include "solvers/backends/cpu/rows.hpp"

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
          if (j == shared_row || k == shared_plane) update<0>(sweep, {j, k});
        }
      }
#pragma omp barrier
      // Only one plane is read again, so long streams matter more than a core's own cache.
      constexpr int kFewestRows = 64;
      const int fitting = rows_in_cache(sizeof(Real) * 2 * Scheme::kFields * sweep.axis[0].count);
      const int band = fitting > kFewestRows ? fitting : kFewestRows;
      for (int first = block.row_begin; first < block.row_end; first += band) {
        const int end = first + band < block.row_end ? first + band : block.row_end;
        for (int k = block.plane_begin; k < block.plane_end; ++k) {
          for (int j = first; j < end; ++j) {
            if (j != shared_row && k != shared_plane) update<0>(sweep, {j, k});
            update<1>(sweep, Row::in_band(j, k, first, end, block.plane_end));
          }
        }
      }
    }
  }

 private:
  template <int kHalf>
  __attribute__((noinline)) static void update(const Sweep<Real>& sweep, const Row& row) {
    update_row<Scheme, kHalf>(sweep, row);
  }
};

}  // namespace undula::UNDULA_INSTRUCTION_SET
