#pragma once

#include "solvers/core/grid.hpp"

namespace undula {

/// Names a derivative that a point update needs: of a field, taken where the field itself is not.
struct Derivative {
  int field = 0;
  Stagger at = kOnNode;
};

}  // namespace undula
