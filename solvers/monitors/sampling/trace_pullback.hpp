#pragma once

#include <optional>
#include <span>

#include "solvers/monitors/pullback.hpp"
#include "solvers/numerics/signals/resampling_filter.hpp"
#include "solvers/numerics/signals/time_warp.hpp"

namespace undula {

/// How a probe gets from the steps to its records. It takes samples, by a filter or else at every few steps.
/// It may warp those, and then keeps every `samples_in_record`-th.
struct TracePath {
  std::optional<ResamplingFilter> filter;
  std::optional<TimeWarp> warp;
  Index steps_in_sample = 1;
  Index samples_in_record = 1;
  bool of_means = false;  ///< The field is at half steps, so each look is the mean of two.
  Index last_step = 0;    ///< That it has looked at.
  double time_step = 0;   ///< Of a field that is an integral; otherwise 0.
};

/// Takes that path backwards. The cotangent is by record, then position.
void pull_back_traces(const TracePath& path, const MonitoredField& field, std::span<const Vec3> positions,
                      std::span<const double> cotangent, Pullback& pullback);

}  // namespace undula
