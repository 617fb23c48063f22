#include "solvers/backends/cpu/row_partition.hpp"

#include <algorithm>

#include <omp.h>
#include <unistd.h>

namespace undula {

namespace {

long bytes_in_core_cache() {
  constexpr long kSmallestLikelyCache = 256L << 10;
  static const long cache = std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), kSmallestLikelyCache);
  return cache;
}

}  // namespace

std::array<int, 2> team_parts(int rows, int planes, int threads, int thinnest) {
  // A cut costs about as much as one more row or plane.
  const auto largest_block = [&](const std::array<int, 2>& parts) {
    return (divide_up(rows, parts[0]) + (parts[0] > 1 ? 1 : 0)) * (divide_up(planes, parts[1]) + 1);
  };
  std::array best{1, 1};
  for (int bands = 1; bands <= std::clamp(rows / thinnest, 1, threads); ++bands) {
    const std::array parts{bands, std::clamp(planes / thinnest, 1, threads / bands)};
    if (bands == 1 || 20 * largest_block(parts) < 19 * largest_block(best)) best = parts;
  }
  return best;
}

RowBlock block_of_thread(int rows, int planes, const std::array<int, 2>& parts, int thread) {
  if (thread >= parts[0] * parts[1]) return {};
  const auto cut = [](int length, int part, int count) {
    return static_cast<int>(Index{length} * part / count);
  };
  const int band = thread % parts[0];
  const int slab = thread / parts[0];
  return {cut(rows, band, parts[0]), cut(rows, band + 1, parts[0]), cut(planes, slab, parts[1]),
          cut(planes, slab + 1, parts[1])};
}

int threads_for(Index points) {
  constexpr Index kPointsWorthAThread = 8192;
  return static_cast<int>(std::clamp<Index>(points / kPointsWorthAThread, 1, omp_get_max_threads()));
}

int rows_in_cache(std::size_t bytes_per_row) {
  const auto fitting = static_cast<int>(2 * bytes_in_core_cache() / (3 * bytes_per_row));
  // A band of a few rows is mostly rim: better a wide one, out of the shared cache.
  constexpr int kFewestRows = 16;
  return fitting >= kFewestRows ? fitting : 4 * kFewestRows;
}

int rows_in_skewed_band(std::size_t bytes_per_row, int steps) {
  const auto fitting = static_cast<int>(2 * bytes_in_core_cache() / (3 * bytes_per_row * (steps + 1)));
  // Each step also reads one row of the band before, which costs a narrow band more than spilling
  // into the shared cache would.
  constexpr int kFewestRows = 24;
  return std::max(fitting, kFewestRows);
}

int rows_in_wide_band(std::size_t bytes_per_row) {
  constexpr int kFewestRows = 16;
  return std::max(static_cast<int>(bytes_in_core_cache() / bytes_per_row), kFewestRows);
}

double relative_step_time(const std::array<int, 3>& points, int steps, int reach) {
  constexpr double kShareOfWaiting = 0.5;
  constexpr Index kPointsInCache = 1 << 19;
  const Index size = Index{points[0]} * points[1] * points[2];
  // A wide stencil gains nothing on a grid that is in the cache anyway, and its taps still cost.
  if (reach > 1 && size < kPointsInCache) return steps;
  const int threads = threads_for(size);
  const std::array<int, 2> parts =
      team_parts(points[1], points[2], threads, steps > 1 ? 2 * reach * steps : 1);
  return (1 - kShareOfWaiting + kShareOfWaiting / steps) / (parts[0] * parts[1]);
}

}  // namespace undula
