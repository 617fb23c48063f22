#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solvers/backends/buffer.hpp"
#include "solvers/numerics/signals/resampling_filter.hpp"
#include "solvers/numerics/signals/time_warp.hpp"

namespace undula {

/// How a probe gets from the steps to its records. It takes samples, by a filter or else at every few steps.
/// It may warp those, and then keeps every `samples_in_record`-th.
struct TracePath {
  std::string name;  ///< Paths of one job are equal if their names and their last steps are.
  std::optional<ResamplingFilter> filter;
  std::optional<TimeWarp> warp;
  Index steps_in_sample = 1;
  Index samples_in_record = 1;
  bool of_means = false;  ///< The field is at half steps, so each look is the mean of two.
  Index last_step = 0;    ///< That it has looked at.
  double time_step = 0;   ///< Of a field that is an integral; otherwise 0.
};

/// Takes a path backwards, from the derivatives of an objective by the records of some traces to those by
/// every step. `value(record, trace)` gives one. There must be enough bundles for the traces.
void to_steps(const TracePath& path, Index records, Index traces,
              const std::function<double(Index, Index)>& value, std::span<std::vector<double>> bundles);

/// Such derivatives, in the back end's memory.
struct TraceCotangents {
  TracePath path;
  Index records = 0;
  std::shared_ptr<const Buffer<double>> values;  ///< By record, then point.
  std::vector<Index> points;                     ///< Of the traces that count.

  Index traces() const { return std::ssize(points); }
  Index in_record() const { return values->size() / records; }
  void to_steps(std::span<std::vector<double>> bundles) const;
};

}  // namespace undula
