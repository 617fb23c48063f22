#pragma once

#include <algorithm>
#include <span>

#include "solvers/core/share_out.hpp"
#include "solvers/core/unfilled_vector.hpp"

namespace undula {

/// The derivative of an objective by each coefficient of some of a rank's points.
struct CoefficientSlopes {
  /// They start as zeros.
  CoefficientSlopes(const Box& box, int coefficients)
      : points(box), count(coefficients), values(box.size() * count) {
    share_out_parts(points,
                    [&](const Box& part) { std::fill_n(at(part.low).data(), part.size() * count, 0); });
  }

  Box points;
  int count;
  UnfilledVector<double> values;

  bool has_any_at(const Index3& point) const {
    return std::ranges::any_of(at(point), [](double slope) { return slope != 0; });
  }
  std::span<double> at(const Index3& point) {
    return std::span(values).subspan(place_in(points, point) * count, count);
  }
  std::span<const double> at(const Index3& point) const {
    return std::span(values).subspan(place_in(points, point) * count, count);
  }
};

/// Of the objective, as the coefficients of a point go from some values to others.
inline double weighted_change(std::span<const double> slopes, std::span<const double> from,
                              std::span<const double> to) {
  double change = 0;
  for (std::size_t n = 0; n < slopes.size(); ++n)
    change += slopes[n] != 0 ? slopes[n] * (to[n] - from[n]) : 0;
  return change;
}

}  // namespace undula
