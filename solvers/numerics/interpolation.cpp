#include "solvers/numerics/interpolation.hpp"

namespace undula {
namespace {

/// A coordinate in units of the field's own points.
double point_index(const AxisSampling& sampling, double coordinate) {
  return sampling.axis->index_of(coordinate) - 0.5 * static_cast<int>(sampling.stagger);
}

bool is_wall(Boundary boundary) { return boundary != Boundary::absorbing && boundary != Boundary::periodic; }

void fold_at_walls(const AxisSampling& sampling, Taps& taps) {
  const Axis& axis = *sampling.axis;
  for (const Side side : {kLow, kHigh}) {
    if (!is_wall(axis.boundary[side])) continue;
    const Index wall = side == kLow ? 0 : axis.cells;
    for (Index point = taps.first; point < taps.end(); ++point) {
      const Index image = 2 * wall - point - sampling.stagger;
      double& weight = taps.weights[point - taps.first];
      if (image == point && sampling.parity[side] < 0) weight = 0;
      if (weight != 0 && (side == kLow ? point < image : point > image)) {
        taps.weights[image - taps.first] += sampling.parity[side] * weight;
        weight = 0;
      }
    }
  }
}

/// The area under a unit hat function, up to a distance from its centre.
double hat_area(double distance) {
  const double x = std::clamp(distance, -1.0, 1.0);
  return 0.5 + x - x * std::abs(x) / 2;
}

Taps integral_between(const AxisSampling& sampling, double low, double high) {
  const double from = point_index(sampling, low);
  const double to = point_index(sampling, high);
  Taps taps{static_cast<Index>(std::floor(from)), {}};
  for (Index point = taps.first; point <= static_cast<Index>(std::ceil(to)); ++point) {
    const auto center = static_cast<double>(point);
    taps.weights.push_back(sampling.axis->spacing() * (hat_area(to - center) - hat_area(from - center)));
  }
  fold_at_walls(sampling, taps);
  return taps;
}

}  // namespace

Taps taps_at(const AxisSampling& sampling, double coordinate) {
  const Axis& axis = *sampling.axis;
  if (axis.collapsed()) return {0, {1}};
  const double index = point_index(sampling, coordinate);
  const Index first = std::min(static_cast<Index>(std::floor(index)), axis.cells - 1);
  const double along = index - static_cast<double>(first);
  Taps taps{first, {1 - along, along}};
  fold_at_walls(sampling, taps);
  return taps;
}

Taps density_between(const AxisSampling& sampling, double low, double high) {
  const Axis& axis = *sampling.axis;
  if (axis.collapsed()) return {0, {1}};
  Taps taps = low == high ? taps_at(sampling, low) : integral_between(sampling, low, high);
  for (Index point = taps.first; point < taps.end(); ++point) {
    const bool on_wall =
        sampling.stagger == kOnNode && ((point == 0 && is_wall(axis.boundary[kLow])) ||
                                        (point == axis.cells && is_wall(axis.boundary[kHigh])));
    taps.weights[point - taps.first] /= axis.spacing() * (on_wall ? 0.5 : 1);
  }
  return taps;
}

}  // namespace undula
