#include "solvers/numerics/space/interpolation.hpp"

#include <optional>

#include "solvers/numerics/linear_solve.hpp"
#include "solvers/numerics/signals/kaiser.hpp"

namespace undula {
namespace {

/// A coordinate in units of the field's own points.
double point_index(const AxisSampling& sampling, double coordinate) {
  const Axis& axis = *sampling.axis;
  const double index = axis.index_of(coordinate) - 0.5 * static_cast<int>(sampling.stagger);
  if (!axis.graded() || sampling.stagger == kOnNode || index == std::floor(index)) return index;
  // The node between two such points is not halfway.
  const auto below = static_cast<Index>(std::floor(index));
  const double from = axis.position(below + 1, kOnNode) - axis.width(below, kBetweenNodes) / 2;
  return static_cast<double>(below) + (coordinate - from) / axis.width(below + 1, kOnNode);
}

/// A Kaiser-windowed sinc, good down to four points a wavelength (Hicks, Geophysics 67, 2002), and
/// nudged to be exact for cubics so that its error also vanishes as the grid is refined.
void fill_with_sinc(Taps& taps, double index) {
  static constexpr KaiserWindow kWindow(6.31);
  constexpr int kPowers = 4;
  const double radius = static_cast<double>(taps.weights.size()) / 2;
  Matrix moments(kPowers, std::vector<double>(kPowers));
  std::vector<double> missing{1, 0, 0, 0};
  std::vector<std::array<double, kPowers>> windowed_powers;
  for (Index point = taps.first; point < taps.end(); ++point) {
    const double x = static_cast<double>(point) - index;
    const double window = kWindow(x / radius);
    const std::array powers{1.0, x, x * x, x * x * x};
    const double weight = taps.weights[point - taps.first] = sinc(x) * window;
    windowed_powers.emplace_back();
    for (int m = 0; m < kPowers; ++m) {
      windowed_powers.back()[m] = window * powers[m];
      missing[m] -= weight * powers[m];
      for (int n = 0; n < kPowers; ++n) moments[m][n] += window * powers[m] * powers[n];
    }
  }
  const std::vector<double> nudge = solve_positive(moments, missing);
  for (std::size_t n = 0; n < taps.weights.size(); ++n) {
    for (int m = 0; m < kPowers; ++m) taps.weights[n] += nudge[m] * windowed_powers[n][m];
  }
}

/// The weights of the polynomial through the points [first, end).
void fill_with_polynomial(Taps& taps, double index, Index first, Index end) {
  for (Index point = first; point < end; ++point) {
    double& weight = taps.weights[point - taps.first] = 1;
    for (Index other = first; other < end; ++other) {
      if (other != point) weight *= (index - static_cast<double>(other)) / static_cast<double>(point - other);
    }
  }
}

/// Those of its slope.
void fill_with_slope(Taps& taps, double index, Index first, Index end) {
  for (Index point = first; point < end; ++point) {
    double value = 1;
    double slope = 0;
    for (Index other = first; other < end; ++other) {
      if (other == point) continue;
      const auto apart = static_cast<double>(point - other);
      slope = (slope * (index - static_cast<double>(other)) + value) / apart;
      value *= (index - static_cast<double>(other)) / apart;
    }
    taps.weights[point - taps.first] = slope;
  }
}

/// The first point of the weights around a place, and zeros for them.
Taps window_at(const AxisSampling& sampling, double index) {
  const Index below = std::min(static_cast<Index>(std::floor(index)), sampling.axis->cells - 1);
  return {below + 1 - sampling.radius, std::vector<double>(static_cast<std::size_t>(sampling.radius) * 2)};
}

/// The points to use instead of the whole window, if that reaches behind a one-sided wall: as
/// nearly centred as they can be, and at least four.
std::optional<std::pair<Index, Index>> one_sided_points(const AxisSampling& sampling, const Taps& window) {
  constexpr Index kFewest = 4;
  const Axis& axis = *sampling.axis;
  const Index lowest = is_wall(axis.boundary[kLow]) ? Index{sampling.walls[kLow].skips_wall} : window.first;
  const Index end = is_wall(axis.boundary[kHigh])
                        ? axis.cells + 1 - sampling.stagger - Index{sampling.walls[kHigh].skips_wall}
                        : window.end();
  const Index middle = window.first + sampling.radius;
  if (sampling.walls[kLow].one_sided && window.first < lowest) {
    return std::pair(lowest,
                     std::min({lowest + std::max(2 * (middle - lowest), kFewest), end, window.end()}));
  }
  if (sampling.walls[kHigh].one_sided && window.end() > end) {
    return std::pair(std::max({end - std::max(2 * (end - middle), kFewest), lowest, window.first}), end);
  }
  return std::nullopt;
}

void fold_at_walls(const AxisSampling& sampling, Taps& taps) {
  const Axis& axis = *sampling.axis;
  for (const Side side : {kLow, kHigh}) {
    if (!is_wall(axis.boundary[side])) continue;
    const Index wall = side == kLow ? 0 : axis.cells;
    for (Index point = taps.first; point < taps.end(); ++point) {
      const Index image = 2 * wall - point - sampling.stagger;
      double& weight = taps.weights[point - taps.first];
      if (image == point && sampling.walls[side].parity < 0) weight = 0;
      if (weight != 0 && (side == kLow ? point < image : point > image)) {
        taps.weights[image - taps.first] += sampling.walls[side].parity * weight;
        weight = 0;
      }
    }
  }
}

/// Makes up for what the first points before each wall hold besides the field.
void correct_at_walls(const AxisSampling& sampling, Taps& taps) {
  const std::array slope =
      sampling.stagger == kOnNode ? std::array{-1.5, 2.0, -0.5} : std::array{-2.0, 3.0, -1.0};
  for (const Side side : {kLow, kHigh}) {
    const WallRule& wall = sampling.walls[side];
    const auto place_of = [&](Index row) {
      return (side == kLow ? row : sampling.axis->cells - sampling.stagger - row) - taps.first;
    };
    const auto holds = [&](Index row) {
      return place_of(row) >= 0 && place_of(row) < std::ssize(taps.weights);
    };
    if (wall.rounding != 0 && holds(0) && holds(2)) {
      const double of_slope = wall.rounding * taps.weights[place_of(0)];
      for (int row = 0; row < 3; ++row) taps.weights[place_of(row)] -= of_slope * slope[row];
    }
    for (int row = 0; row < 2; ++row) {
      if (holds(row)) taps.weights[place_of(row)] /= wall.weights[row];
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
    taps.weights.push_back(sampling.axis->width(point, sampling.stagger) *
                           (hat_area(to - center) - hat_area(from - center)));
  }
  fold_at_walls(sampling, taps);
  return taps;
}

}  // namespace

Taps taps_at(const AxisSampling& sampling, double coordinate) {
  const Axis& axis = *sampling.axis;
  if (axis.collapsed()) return {0, {1}};
  if (axis.folded(coordinate) != coordinate) {
    Taps image = taps_at(sampling, axis.folded(coordinate));
    for (double& weight : image.weights) weight *= sampling.walls[kLow].parity;
    return image;
  }
  const double index = point_index(sampling, coordinate);
  Taps taps = window_at(sampling, index);
  const Index below = taps.first + sampling.radius - 1;
  if (const auto points = one_sided_points(sampling, taps)) {
    fill_with_polynomial(taps, index, points->first, points->second);
  } else if (sampling.radius == 1 || index == std::floor(index)) {
    fill_with_polynomial(taps, index, below, below + 2);
  } else {
    fill_with_sinc(taps, index);
  }
  fold_at_walls(sampling, taps);
  correct_at_walls(sampling, taps);
  return taps;
}

Taps slope_taps_at(const AxisSampling& sampling, double coordinate) {
  const double index = point_index(sampling, coordinate);
  Taps taps = window_at(sampling, index);
  const auto [first, end] = one_sided_points(sampling, taps).value_or(std::pair(taps.first, taps.end()));
  fill_with_slope(taps, index, first, end);
  for (double& weight : taps.weights) weight /= sampling.axis->spacing();
  fold_at_walls(sampling, taps);
  correct_at_walls(sampling, taps);
  return taps;
}

Taps taps_between(const AxisSampling& sampling, double low, double high) {
  return low == high || sampling.axis->collapsed() ? taps_at(sampling, low)
                                                   : integral_between(sampling, low, high);
}

Taps density_of(const AxisSampling& sampling, Taps taps) {
  const Axis& axis = *sampling.axis;
  if (axis.collapsed()) return taps;
  for (Index point = taps.first; point < taps.end(); ++point) {
    const bool on_wall =
        sampling.stagger == kOnNode && ((point == 0 && is_wall(axis.boundary[kLow])) ||
                                        (point == axis.cells && is_wall(axis.boundary[kHigh])));
    taps.weights[point - taps.first] /= axis.width(point, sampling.stagger) * (on_wall ? 0.5 : 1);
  }
  return taps;
}

}  // namespace undula
