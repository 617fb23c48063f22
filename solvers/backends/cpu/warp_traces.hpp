#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "solvers/backends/tasks/warping.hpp"
#include "solvers/numerics/signals/real_fft.hpp"

namespace undula::cpu {

/// For the traces of a bundle, from the `first` on.
template <class Real>
void warp_bundle(const WarpTraces<Real>& task, Index first, FftLine<BundleSample>* pairs) {
  using Values = std::array<double, kInBundle>;
  const Index width = std::min<Index>(kInBundle, task.count - first);
  const auto sample_at = [&](Index n) {
    Values values{};
    for (Index k = 0; k < width; ++k) values[k] = task.samples[n * task.count + first + k];
    return values;
  };
  // Until the waves come, most traces of a large array are empty.
  Index empty = 0;
  while (empty < task.sample_count && sample_at(empty) == Values{}) ++empty;
  const bool is_empty = empty == task.sample_count;
  if (!is_empty)
    task.stages.warp(TeamOfOne{}, pairs, task.sample_count,
                     [&](Index n) { return std::bit_cast<BundleSample>(sample_at(n)); });
  for (Index record = 0; record < task.record_count; ++record) {
    const Values values =
        is_empty ? Values{} : std::bit_cast<Values>(task.stages.sample_in(pairs, task.sample_of(record)));
    for (Index k = 0; k < width; ++k) task.write(record, first + k, values[k]);
  }
}

template <class Real>
void warp_traces(const WarpTraces<Real>& task) {
  // Threads take whole cache lines of each sample.
  constexpr Index kInTurn = 16;
#pragma omp parallel if (task.count > kInTurn)
  {
    std::vector<FftLine<BundleSample>> pairs(task.stages.room());
#pragma omp for schedule(dynamic) nowait
    for (Index group = 0; group < task.count; group += kInTurn) {
      for (Index first = group; first < std::min(group + kInTurn, task.count); first += kInBundle)
        warp_bundle(task, first, pairs.data());
    }
  }
}

}  // namespace undula::cpu
