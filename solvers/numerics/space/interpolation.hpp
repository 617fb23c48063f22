#pragma once

#include <vector>

#include "solvers/core/grid/grid.hpp"

namespace undula {

/// How a field goes on behind a wall.
struct WallRule {
  double parity = 1;  ///< The sign of its mirror image.
  /// The image has a kink at the wall, so only points before the wall are to be used.
  bool one_sided = false;
  bool skips_wall = false;  ///< Nor the point on it.
  /// A wide stencil rounds the kink off: the first point is out by this many times the slope there.
  double rounding = 0;
  std::array<double, 2> weights{1, 1};  ///< The first two points hold the field times these.
};

/// How a field lies along one axis.
struct AxisSampling {
  const Axis* axis = nullptr;
  Stagger stagger = kOnNode;
  std::array<WallRule, 2> walls{};
  int radius = 1;  ///< 1 for linear weights, and more for a windowed sinc.
};

/// The weights of consecutive points. Those that would fall behind a wall are folded onto their
/// images; on a periodic axis they may run past either end.
struct Taps {
  Index first = 0;
  std::vector<double> weights;

  Index end() const { return first + static_cast<Index>(weights.size()); }
};

/// Twice `radius` weights that give the field at a coordinate.
Taps taps_at(const AxisSampling& sampling, double coordinate);

/// As many that give its slope there, on an axis that is even and not collapsed.
Taps slope_taps_at(const AxisSampling& sampling, double coordinate);

/// Those of taps_at(), if the two coordinates are one, and otherwise the weights that give the integral
/// between them.
Taps taps_between(const AxisSampling& sampling, double low, double high);

/// The density, per metre, that stands for a unit source wherever some taps read. It is their transpose, so
/// sources and probes are reciprocal.
Taps density_of(const AxisSampling& sampling, Taps taps);

}  // namespace undula
