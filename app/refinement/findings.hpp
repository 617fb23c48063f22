#pragma once

#include "app/refinement/datasets.hpp"
#include "solvers/numerics/grid_error.hpp"

namespace undula {

/// One run of a job whose errors are sought.
struct RefinedRun {
  double finer = 1;  ///< Than the config's cells.
  Index absorbing_cells = 0;
  Vec3 spacing{};  ///< The narrowest cells; 0 along a collapsed axis.
  Index cells = 0;
  Index steps = 0;
  double seconds = 0;
  double unsettled = 0;  ///< How far its spectra may be from those of an endless run.
  std::vector<Dataset> datasets{};
};

/// What the runs tell of one dataset. All are shares of its size.
struct Finding {
  std::string monitor;
  std::string name;
  double by_layers = 0;  ///< The change that thicker absorbing layers made.
  double change = 0;     ///< From the run before the last to the last.
  GridError finest;
  std::vector<double> errors;  ///< By run.
};

/// The first run is the job as it was given. Any that has its cells has thicker layers, and at least two are
/// finer.
std::vector<Finding> findings_of(std::span<const RefinedRun> runs, int order_of_scheme, double rounding);

}  // namespace undula
