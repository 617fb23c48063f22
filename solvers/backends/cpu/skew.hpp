#pragma once

#include <omp.h>

#include "solvers/backends/cpu/flush_subnormals.hpp"
#include "solvers/backends/cpu/row_partition.hpp"
#include "solvers/backends/sweep.hpp"

// A pass of several steps in place is a series of stages. Each follows a few rows and planes behind the
// one before it, through what that has left in the cache. Threads first take their own blocks, which
// shrink with each stage where they meet. Then they fill the wedges between two blocks, and last those
// between four. Nothing is worked out twice.
namespace undula::UNDULA_INSTRUCTION_SET {

/// How far the cuts between threads have moved by some stage: a block's end back, and its beginning on.
struct Shift {
  int back = 0;
  int on = 0;
};

/// Where a block or a wedge ends along one axis.
struct Edge {
  enum Lean { kBack, kUpright, kOn };

  int at = 0;
  Lean lean = kUpright;

  UNDULA_INLINE int after(const Shift& shift) const {
    return at + (lean == kBack ? -shift.back : (lean == kOn ? shift.on : 0));
  }
};

struct Span {
  Edge begin;
  Edge end;

  /// It shrinks from a halo too, since what that has lost is not worth working out.
  template <class Real>
  static UNDULA_INLINE Span block(int begin, int end, const SweepAxis<Real>& axis) {
    return {{begin, begin > 0 || axis.has_halo[kLow] ? Edge::kOn : Edge::kUpright},
            {end, end < axis.count || axis.has_halo[kHigh] ? Edge::kBack : Edge::kUpright}};
  }
  static UNDULA_INLINE Span wedge(int at) { return {{at, Edge::kBack}, {at, Edge::kOn}}; }

  UNDULA_INLINE bool holds(int index, const Shift& shift) const {
    return index >= begin.after(shift) && index < end.after(shift);
  }
  /// How far the first stage must go for the last to reach the end.
  UNDULA_INLINE int end_of_front(const Shift& last) const { return end.after(last) + last.back; }
};

/// Calls `fill` with the rows and the planes of each block and wedge. `reach` is that of a step.
template <class Real, class Fill>
UNDULA_INLINE void for_each_region(const Sweep<Real>& sweep, int reach, const Fill& fill) {
  const int rows = sweep.axis[1].count;
  const int planes = sweep.axis[2].count;
#pragma omp parallel num_threads(threads_for(Index{sweep.axis[0].count} * rows * planes))
  {
    const FlushSubnormals flush;
    const auto parts = team_parts(rows, planes, omp_get_num_threads(), 2 * reach * sweep.pass.steps);
    const RowBlock block = block_of_thread(rows, planes, parts, omp_get_thread_num());
    const Span my_rows = Span::block(block.row_begin, block.row_end, sweep.axis[1]);
    const Span my_planes = Span::block(block.plane_begin, block.plane_end, sweep.axis[2]);
    const bool busy = block.row_end > 0;
    const bool rows_follow = busy && block.row_end < rows;
    const bool planes_follow = busy && block.plane_end < planes;
    if (busy) fill(my_rows, my_planes);
#pragma omp barrier
    if (rows_follow) fill(Span::wedge(block.row_end), my_planes);
    if (planes_follow) fill(my_rows, Span::wedge(block.plane_end));
    if (parts[0] > 1 && parts[1] > 1) {
#pragma omp barrier
      if (rows_follow && planes_follow) fill(Span::wedge(block.row_end), Span::wedge(block.plane_end));
    }
  }
}

}  // namespace undula::UNDULA_INSTRUCTION_SET
