#pragma once

#include <vector>

#include "solvers/backends/cpu/flush_subnormals.hpp"
#include "solvers/backends/cpu/row_partition.hpp"

namespace undula::cpu {

/// Combines rows in blocks of a fixed size, so the result does not depend on the number of threads.
template <class Reducer>
double reduce(const Reducer& reducer) {
  using Result = typename Reducer::Result;
  constexpr Index kRowsInBlock = 16;
  const Index3& extents = reducer.extents;
  const Index rows = extents[1] * extents[2];
  std::vector<Result> blocks(divide_up(rows, kRowsInBlock));
#pragma omp parallel num_threads(threads_for(rows* extents[0]))
  {
    const FlushSubnormals flush;
#pragma omp for schedule(static)
    for (Index block = 0; block < std::ssize(blocks); ++block) {
      Result result{};
      for (Index row = block * kRowsInBlock; row < rows && row < (block + 1) * kRowsInBlock; ++row) {
        const Index j = row % extents[1];
        const Index k = row / extents[1];
        for (Index i = 0; i < extents[0]; ++i) result = Reducer::combine(result, reducer(i, j, k));
      }
      blocks[block] = result;
    }
  }
  Result total{};
  for (const Result result : blocks) total = Reducer::combine(total, result);
  return Reducer::finish(total);
}

}  // namespace undula::cpu
