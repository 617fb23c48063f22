#pragma once

#include <vector>

#include "solvers/core/grid.hpp"

namespace undula {

/// How a field lies along one axis, and the sign of its mirror image in the wall at either end.
struct AxisSampling {
  const Axis* axis = nullptr;
  Stagger stagger = kOnNode;
  std::array<double, 2> parity{1, 1};
};

/// The weights of consecutive points. Those that would fall behind a wall are folded onto their
/// images; on a periodic axis they may run past either end.
struct Taps {
  Index first = 0;
  std::vector<double> weights;

  Index end() const { return first + static_cast<Index>(weights.size()); }
};

/// Weights that give the field at a coordinate, to second order.
Taps taps_at(const AxisSampling& sampling, double coordinate);

/// The density, per metre, that stands for a unit source at a coordinate, or for a unit density
/// between two coordinates. It is the transpose of taps_at(), so sources and probes are reciprocal.
Taps density_between(const AxisSampling& sampling, double low, double high);

}  // namespace undula
