#pragma once

#include "solvers/core/scenario/scenario.hpp"
#include "solvers/setup/description/description.hpp"

namespace undula {

/// Gives a description's grid its spacing, and for Maxwell any finer regions, for errors of about 1%.
/// `rehearsed` has its materials, shapes, sources and loads, on some very fine grid. `path` is how far waves
/// go to the farthest point at which their phase is recorded.
void choose_spacing(const Scenario& rehearsed, double path, GridEntry& grid);

}  // namespace undula
