#pragma once

#include "solvers/geometry/shape_queries.hpp"

namespace undula {

// The queries of shape_queries.hpp for an extruded polygon. An outline that crosses itself is
// filled by the even-odd rule.
Region bounds(const Prism& prism);
double distance(const Prism& prism, const Vec3& point);
void cut(const Prism& prism, const Vec3& point, int axis, std::vector<Chord>& chords);

}  // namespace undula
