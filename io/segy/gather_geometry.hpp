#pragma once

#include <functional>
#include <vector>

#include "solvers/core/vector.hpp"

namespace undula {

/// In metres; z is depth, positive down.
struct GatherGeometry {
  Index shot = 1;  ///< from 1
  Vec3 source{};
  std::vector<Vec3> receivers;
};

/// Numbers the common midpoints of a survey from 1, with x fastest. Along each axis a bin is half as wide as
/// the receivers are apart, or if there is only one, as wide as its midpoints are.
class MidpointBins {
 public:
  MidpointBins() = default;
  MidpointBins(Index shots, const std::function<GatherGeometry(Index shot)>& gather_of);

  Index number_of(const Vec3& source, const Vec3& receiver) const;

 private:
  Index bin_along(int axis, double midpoint) const;

  std::array<double, 2> first_{};  ///< The middle of the first bin.
  std::array<double, 2> width_{kInfinity, kInfinity};
  Index in_row_ = 1;
};

}  // namespace undula
