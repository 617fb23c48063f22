#pragma once

#include <omp.h>

#include "solvers/backends/cpu/curl_row.hpp"
#include "solvers/backends/cpu/flush_subnormals.hpp"
#include "solvers/backends/cpu/row_partition.hpp"

// Several steps of a curl pair in place, with one pass over memory. Its first half-step looks only
// forward and its second only backward, by one point. So a row can take both at once, and each step can
// follow one row and one plane behind the step before it, through what that has left in the cache.
//
// Threads first take their own blocks, which shrink with each step where they meet. Then they fill the
// wedges between two blocks, and last those between four.
namespace undula::UNDULA_INSTRUCTION_SET {

/// Where a block or a wedge ends along one axis.
struct Edge {
  enum Lean { kBackward, kUpright, kForward };

  int at = 0;
  Lean lean = kUpright;

  UNDULA_INLINE int in(int step, int half) const {
    return at + (lean == kBackward ? -step : (lean == kForward ? step + half : 0));
  }
};

struct Span {
  Edge begin;
  Edge end;

  static UNDULA_INLINE Span block(int begin, int end, int length) {
    return {{begin, begin > 0 ? Edge::kForward : Edge::kUpright},
            {end, end < length ? Edge::kBackward : Edge::kUpright}};
  }
  static UNDULA_INLINE Span wedge(int at) { return {{at, Edge::kBackward}, {at, Edge::kForward}}; }

  UNDULA_INLINE bool holds(int index, int step, int half) const {
    return index >= begin.in(step, half) && index < end.in(step, half);
  }
  /// One past the last index plus step.
  UNDULA_INLINE int skewed_end(int steps) const { return end.in(steps - 1, 1) + steps - 1; }
};

template <class Scheme, class Real>
class SkewedPass {
 public:
  static void advance(const Sweep<Real>& sweep, int band) {
    const int rows = sweep.axis[1].count;
    const int planes = sweep.axis[2].count;
#pragma omp parallel num_threads(threads_for(Index{sweep.axis[0].count} * rows * planes))
    {
      const FlushSubnormals flush;
      const auto parts = team_parts(rows, planes, omp_get_num_threads(), 2 * sweep.pass.steps);
      const RowBlock block = block_of_thread(rows, planes, parts, omp_get_thread_num());
      const Span my_rows = Span::block(block.row_begin, block.row_end, rows);
      const Span my_planes = Span::block(block.plane_begin, block.plane_end, planes);
      const bool busy = block.row_end > 0;
      const bool rows_follow = busy && block.row_end < rows;
      const bool planes_follow = busy && block.plane_end < planes;
      if (busy) fill(sweep, my_rows, my_planes, band);
#pragma omp barrier
      if (rows_follow) fill(sweep, Span::wedge(block.row_end), my_planes, band);
      if (planes_follow) fill(sweep, my_rows, Span::wedge(block.plane_end), band);
      if (parts[0] > 1 && parts[1] > 1) {
#pragma omp barrier
        if (rows_follow && planes_follow)
          fill(sweep, Span::wedge(block.row_end), Span::wedge(block.plane_end), band);
      }
    }
  }

 private:
  /// Takes a band of rows through all the planes and steps before the next.
  __attribute__((noinline)) static void fill(const Sweep<Real>& sweep, const Span& rows, const Span& planes,
                                             int band) {
    const int steps = sweep.pass.steps;
    for (int first = rows.begin.at; first < rows.skewed_end(steps); first += band) {
      for (int front = planes.begin.at; front < planes.skewed_end(steps); ++front) {
        Lookahead<Scheme, Real> ahead(sweep, first, band, front + 1);
        for (int step = 0; step < steps; ++step) {
          const int k = front - step;
          for (int j = first - step; j < first + band - step; ++j) {
            if (rows.holds(j, step, 0) && planes.holds(k, step, 0)) {
              visit_marks<0>(sweep, j, k, step);
              update_curl_row<Scheme, 0>(sweep, j, k, ahead.next());
            }
            if (rows.holds(j, step, 1) && planes.holds(k, step, 1)) {
              update_curl_row<Scheme, 1>(sweep, j, k, ahead.next());
              visit_marks<1>(sweep, j, k, step);
            }
          }
        }
      }
    }
  }

  /// Drives the vector that a half-step advances; after the second, also taps the fields.
  template <int kHalf>
  static UNDULA_INLINE void visit_marks(const Sweep<Real>& sweep, int j, int k, int step) {
    using Pack = Simd<Real>;
    const Pass<Real>& pass = sweep.pass;
    const std::array<int, 2> in_row = pass.marks_in(sweep.row_of({0, j, k}));
    for (int n = in_row[0]; n < in_row[1]; ++n) {
      const Mark& mark = pass.marks[n];
      const Real* increments = pass.increments_of(mark, step);
      Real* taps = kHalf == 1 ? pass.taps_of(mark, step) : nullptr;
      for (int field = 0; field < Scheme::kFields; ++field) {
        Real* run = sweep.next + sweep.offset({mark.run * kPackWidth, j, k}) + field * sweep.field_size;
        for (int i = 0; i < kPackWidth; i += Pack::kWidth) {
          if (increments != nullptr && field / 3 != kHalf)
            (Pack::load(run + i) + Pack::load(increments + field * kPackWidth + i)).store(run + i);
          if (taps != nullptr) Pack::load(run + i).store(taps + field * kPackWidth + i);
        }
      }
    }
  }
};

}  // namespace undula::UNDULA_INSTRUCTION_SET
