#include "solvers/backends/cpu/row_partition.hpp"

#include <algorithm>

#include <omp.h>
#include <unistd.h>

namespace undula {

RowBlock block_of_thread(int rows, int planes, int thread, int threads) {
  // The last row and plane of a block are visited twice, so they count as extra work.
  const auto largest_block = [&](int bands) {
    return (divide_up(rows, bands) + (bands > 1 ? 1 : 0)) * (divide_up(planes, threads / bands) + 1);
  };
  int bands = 1;
  for (int candidate = 2; candidate <= threads; ++candidate) {
    if (threads % candidate == 0 && 20 * largest_block(candidate) < 19 * largest_block(bands))
      bands = candidate;
  }
  const auto cut = [](int length, int part, int parts) {
    return static_cast<int>(Index{length} * part / parts);
  };
  const int slabs = threads / bands;
  const int band = thread % bands;
  const int slab = thread / bands;
  return {cut(rows, band, bands), cut(rows, band + 1, bands), cut(planes, slab, slabs),
          cut(planes, slab + 1, slabs)};
}

int threads_for(Index points) {
  constexpr Index kPointsWorthAThread = 8192;
  return static_cast<int>(std::clamp<Index>(points / kPointsWorthAThread, 1, omp_get_max_threads()));
}

int rows_in_cache(std::size_t bytes_per_row) {
  constexpr long kSmallestLikelyCache = 256L << 10;
  static const long cache = std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), kSmallestLikelyCache);
  const auto fitting = static_cast<int>(2 * cache / (3 * bytes_per_row));
  // A band of a few rows is mostly rim: better a wide one, out of the shared cache.
  constexpr int kFewestRows = 16;
  return fitting >= kFewestRows ? fitting : 4 * kFewestRows;
}

}  // namespace undula
