#include "io/segy/gather_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace undula {
namespace {

/// The median gap between the distinct ones; infinite if they are all one.
double usual_gap(std::vector<double> coordinates) {
  constexpr double kRounding = 1e-6;  // in metres
  std::ranges::sort(coordinates);
  std::vector<double> gaps;
  for (std::size_t n = 1; n < coordinates.size(); ++n) {
    if (coordinates[n] - coordinates[n - 1] > kRounding) gaps.push_back(coordinates[n] - coordinates[n - 1]);
  }
  std::ranges::sort(gaps);
  return gaps.empty() ? kInfinity : gaps[gaps.size() / 2];
}

}  // namespace

MidpointBins::MidpointBins(Index shots, const std::function<GatherGeometry(Index shot)>& gather_of)
    : first_{kInfinity, kInfinity} {
  double last_x = -kInfinity;
  std::array<std::vector<double>, 2> receivers;
  std::array<std::vector<double>, 2> first_midpoints;
  for (Index shot = 0; shot < shots; ++shot) {
    const GatherGeometry gather = gather_of(shot);
    for (const int a : {0, 1}) {
      first_midpoints[a].push_back((gather.source[a] + gather.receivers.front()[a]) / 2);
      for (const Vec3& receiver : gather.receivers) {
        if (shot == 0) receivers[a].push_back(receiver[a]);
        first_[a] = std::min(first_[a], (gather.source[a] + receiver[a]) / 2);
        last_x = std::max(last_x, (gather.source[0] + receiver[0]) / 2);
      }
    }
  }
  for (const int a : {0, 1}) {
    width_[a] = usual_gap(receivers[a]) / 2;
    if (std::isinf(width_[a])) width_[a] = usual_gap(first_midpoints[a]);
  }
  in_row_ = bin_along(0, last_x) + 1;
}

Index MidpointBins::bin_along(int axis, double midpoint) const {
  // Midpoints on the edge between two bins all go to the lower, however they were rounded.
  return std::llround((midpoint - first_[axis]) / width_[axis] - 1e-6);
}

Index MidpointBins::number_of(const Vec3& source, const Vec3& receiver) const {
  return 1 + bin_along(0, (source[0] + receiver[0]) / 2) +
         in_row_ * bin_along(1, (source[1] + receiver[1]) / 2);
}

}  // namespace undula
