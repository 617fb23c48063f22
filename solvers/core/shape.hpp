#pragma once

#include <variant>
#include <vector>

#include "solvers/core/region.hpp"

namespace undula {

struct Cuboid : Region {};

struct Sphere {
  Vec3 center{};
  double radius = 0;
};

struct Cylinder {
  Vec3 center{};
  double radius = 0;
  double height = kInfinity;
  Vec3 axis{0, 0, 1};
};

/// A polygon drawn in the two other axes, in the order x, y, z, and extruded along `axis`.
struct Prism {
  std::vector<std::array<double, 2>> vertices;
  int axis = 2;
  std::array<double, 2> span{-kInfinity, kInfinity};
};

using Shape = std::variant<Cuboid, Sphere, Cylinder, Prism>;

}  // namespace undula
