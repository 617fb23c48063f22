#pragma once

#include <algorithm>
#include <exception>

#include "solvers/core/grid/box.hpp"

namespace undula {

/// Calls `work` for each number under `count`, on all the threads. If any call throws, so does this, as for
/// the least such number.
template <class Work>
void share_out(Index count, const Work& work) {
  std::exception_ptr failure;
  Index failed = count;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (Index n = 0; n < count; ++n) {
    try {
      work(n);
    } catch (...) {
#pragma omp critical
      if (n < failed) {
        failed = n;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

/// The same for the parts of a box, each of which is some thousands of points that follow each other.
template <class Work>
void share_out_parts(const Box& box, const Work& work) {
  constexpr Index kPointsInPart = 1 << 14;
  if (box.empty()) return;
  const Index rows = std::min(divide_up(kPointsInPart, box.extent(0)), box.extent(1));
  const Index planes = rows < box.extent(1) ? 1 : divide_up(kPointsInPart, rows * box.extent(0));
  const Index in_plane = divide_up(box.extent(1), rows);
  share_out(in_plane * divide_up(box.extent(2), planes), [&](Index n) {
    const Index row = box.low[1] + n % in_plane * rows;
    const Index plane = box.low[2] + n / in_plane * planes;
    work(intersection(box, box.with_range(1, row, row + rows).with_range(2, plane, plane + planes)));
  });
}

/// And for each of its points.
template <class Work>
void share_out_points(const Box& box, const Work& work) {
  share_out_parts(box, [&](const Box& part) { for_each_point(part, work); });
}

}  // namespace undula
