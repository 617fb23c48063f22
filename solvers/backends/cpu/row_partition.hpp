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

/// The rows that one of a team of threads sweeps: whole planes while there are enough to share evenly.
RowBlock block_of_thread(int rows, int planes, int thread, int threads);

/// Fewer than OpenMP offers when the work would not pay for waking them.
int threads_for(Index points);

/// The rows to sweep through all planes at once, so that what each needs of the nearby planes,
/// `bytes_per_row`, stays in a core's cache.
int rows_in_cache(std::size_t bytes_per_row);

}  // namespace undula
