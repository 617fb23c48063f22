#pragma once

#include "solvers/core/grid/grid.hpp"

namespace undula {

/// Behind a free wall a solid's velocities have mirror images with a kink, which makes surface waves too fast
/// at second order. Moving a little mass and stiffness between the first two rows cancels that. The amounts
/// are a least-squares fit to the five lowest Lamb waves of a plate, for vp / vs from 1.5 to 2.25. The total
/// mass and stiffness stay as they are, and so does the conservation of energy. Stresses are stored times
/// their weight.
class FreeWalls {
 public:
  /// A medium that is held `at_nodes` can have weights only there.
  FreeWalls(const Grid& grid, int order, bool at_nodes) : grid_(grid), order_(order), at_nodes_(at_nodes) {}

  /// Of the first two rows, for a velocity's mass or a stress's stiffness.
  std::array<double, 2> weights(bool of_mass, Stagger stagger) const {
    if (at_nodes_) {
      const double moved = of_mass ? 0.028 : 0.048;
      const std::array on_nodes{1 - 2 * moved, 1 + moved};
      if (stagger == kOnNode) return on_nodes;
      // The kernel takes the harmonic mean of shear moduli.
      return {2 / (1 / on_nodes[0] + 1 / on_nodes[1]), 2 / (1 / on_nodes[1] + 1)};
    }
    const double moved = stagger == kOnNode ? (of_mass ? 0.066 : 0.052) : (of_mass ? -0.05 : -0.027);
    // Only half of the cell on the wall counts.
    return {1 - (stagger == kOnNode ? 2 : 1) * moved, 1 + moved};
  }

  /// The product of those of the walls across an axis that are near a point. The row behind a wall is an
  /// image.
  double weight_along(int axis, Index point, Stagger stagger, bool of_mass) const {
    double weight = 1;
    for (const Side side : {kLow, kHigh}) {
      if (!grid_[axis].solid_on_free_wall[side]) continue;
      const Index wall = side == kLow ? 0 : grid_[axis].cells;
      const Index row = std::abs(2 * (point - wall) + stagger) / 2;
      if (row < 2) weight *= weights(of_mass, stagger)[row];
    }
    return weight;
  }

  /// And across all axes.
  double weight_at(const Index3& point, const Stagger3& stagger, bool of_mass) const {
    double weight = 1;
    for (int a = 0; a < 3; ++a) weight *= weight_along(a, point[a], stagger[a], of_mass);
    return weight;
  }

  /// See WallRule::rounding. It is fitted to the amplitude of Rayleigh's wave.
  double rounding(Stagger stagger) const {
    const double at_order_4 = stagger == kOnNode ? (at_nodes_ ? 0.073 : 0.082) : (at_nodes_ ? 0.03 : 0.055);
    return at_order_4 * (order_ == 4 ? 1 : order_ == 6 ? 1.22 : 1.33);
  }

 private:
  const Grid& grid_;
  int order_;
  bool at_nodes_;
};

}  // namespace undula
