#pragma once

#include "solvers/core/shape.hpp"

namespace undula {

/// The smallest region that holds a shape.
Region bounds_of(const Shape& shape);

/// Negative inside. It never overstates the distance to the surface.
double signed_distance(const Shape& shape, const Vec3& point);

/// A stretch of a line that lies inside a shape, with the surface's unit normal at either end.
struct Chord {
  std::array<double, 2> at{};
  std::array<Vec3, 2> normal{};
};

/// Appends the chords of the line through `point` along `axis`, as coordinates on that axis.
void append_chords(const Shape& shape, const Vec3& point, int axis, std::vector<Chord>& chords);

}  // namespace undula
