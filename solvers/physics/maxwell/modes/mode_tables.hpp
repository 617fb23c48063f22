#pragma once

#include "solvers/core/scenario/mode_table.hpp"
#include "solvers/core/scenario/scenario.hpp"

namespace undula::maxwell {

struct ModeRequest {
  int axis = 0;
  Box nodes;
  std::vector<double> frequencies;
  int count = 0;
  std::optional<double> bend_radius{};
  int bend_axis = 0;
};

/// Up to `count` guided modes of a plane, with no error from steps in time or along the guide. They are
/// numbered and named at the highest frequency, and followed from there by their shape. Throws InputError if
/// there are none.
ModeTable mode_table(const Scenario& scenario, const ModeRequest& request);

}  // namespace undula::maxwell
