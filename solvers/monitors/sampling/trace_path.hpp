#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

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

/// The derivatives of an objective by the records of some traces.
struct TraceCotangents {
  TracePath path;
  Index records = 0;
  Index traces = 0;
  std::vector<double> values;  ///< By record, then trace.

  /// Takes the path backwards, to the derivatives by every step. There must be enough bundles for the traces.
  void to_steps(std::span<std::vector<double>> bundles) const;
};

}  // namespace undula
