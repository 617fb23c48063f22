#pragma once

#include <vector>

#include "solvers/geometry/scene.hpp"

namespace undula {

/// What the cell around a point is made of.
struct Mixture {
  struct Part {
    int material = 0;
    double share = 0;
  };

  std::vector<Part> parts;
  /// The mean squares of the components of the interfaces' normal: they sum to 1, or all are 0.
  Vec3 normal_squared{};
  double slanted_share = 0;  ///< The share of those interfaces whose normal lies along no axis.
  /// Over the same interfaces, the mean of 1 / breadth of their solids: 1 / diameter for a ball or a rod.
  double inverse_breadth = 0;

  void add(int material, double share);
};

/// Whether a solid may give a cell such an interface.
bool may_be_slanted(const Solid& solid);

/// Measures a cell with rays along each axis. It is exact for boxes, however they abut or overlap.
/// Solids that take whole cells give no normal, and so a plain mean.
Mixture mixture_at(const Scene& scene, const Index3& point, const Stagger3& stagger);

/// What the edge from a node to the next one along an axis runs through.
std::vector<Mixture::Part> materials_along_edge(const Scene& scene, const Index3& point, int axis);

}  // namespace undula
