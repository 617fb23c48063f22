#pragma once

#include <cstddef>

#include "solvers/core/vector.hpp"

namespace undula {

/// The rows [row_begin, row_end) of the planes [plane_begin, plane_end).
struct RowBlock {
  int row_begin = 0;
  int row_end = 0;
  int plane_begin = 0;
  int plane_end = 0;
};

/// How a team shares the rows and the planes: into how many parts it cuts each. It takes whole planes
/// while there are enough to share evenly, and leaves threads idle sooner than cut a part too thin.
std::array<int, 2> team_parts(int rows, int planes, int threads, int thinnest = 1);

/// The rows of one thread; there are none for an idle one.
RowBlock block_of_thread(int rows, int planes, const std::array<int, 2>& parts, int thread);

/// Fewer than OpenMP offers when the work would not pay for waking them.
int threads_for(Index points);

/// The rows to sweep through all planes at once, so that what each needs of the nearby planes,
/// `bytes_per_row`, stays in a core's cache.
int rows_in_cache(std::size_t bytes_per_row);

/// The same for a curl pair's pass, each step of which works on a plane of its own.
int rows_in_skewed_band(std::size_t bytes_per_row, int steps);
/// The same for a wide stencil's, given the bytes in all the planes that it works on.
int rows_in_wide_band(std::size_t bytes_per_row);

/// A guess at the time that a step takes in a pass of some steps, to compare with other lengths. A longer
/// one waits less for memory, but needs thicker blocks, and so may leave threads idle.
double relative_step_time(const std::array<int, 3>& points, int steps, int reach);

}  // namespace undula
