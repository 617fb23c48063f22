#pragma once

#include <vector>

#include "solvers/monitors/memory_sink.hpp"
#include "solvers/monitors/monitor.hpp"

namespace undula {

/// One shot's part of the objective, and its derivative by that shot's results.
struct ShotObjective {
  double value = 0;
  std::vector<Cotangents> cotangents;  ///< By monitor.
  /// The derivative by a factor on all the results.
  double by_strength = 0;
  /// By term, if this is the shot that is shown: the weighted differences from what was observed, or their
  /// sizes if they are complex.
  std::vector<std::vector<double>> residuals{};
};

/// The one whose residuals the results hold.
inline Index shown_shot(const Scenario& scenario) { return scenario.runs() / 2; }

/// `records` holds all that the shot's monitors have made of the datasets. Throws InputError if the data that
/// they are compared with cannot be read.
ShotObjective objective_of(const Context& context, Index shot, const MemorySink& records);

}  // namespace undula
