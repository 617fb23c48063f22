#include "solvers/geometry/models/cell_samples.hpp"

#include <algorithm>
#include <numeric>

#include "solvers/geometry/cell_span.hpp"
#include "solvers/geometry/models/model_part.hpp"

namespace undula {

double coordinate_of_node(const Axis& along, Index node) {
  const auto index = static_cast<double>(node);
  return along.periodic() ? medium_coordinate(along, index) : along.position(index);
}

void AxisSamples::place(const Axis& along, Index point, Stagger stagger, const Pixels& pixels, int axis) {
  const auto add = [&](double coordinate, double share) {
    coordinates[count] = coordinate;
    shares[count++] = share;
  };
  width = along.width(point, stagger);
  if (pixels.model == nullptr) {
    const NodesOfCell nodes = nodes_of_cell(along, point, stagger);
    for (int n = 0; n < nodes.count; ++n) add(coordinate_of_node(along, nodes.indices[n]), 1.0 / nodes.count);
    return;
  }

  constexpr double kSliver = 1e-6;
  const double origin = pixels.model->region.min[axis];
  const double per_metre = samples_per_metre(*pixels.model)[axis];
  for (const CellSpan::Piece& piece : CellSpan(along, point, stagger)) {
    // Pixel n reaches from n to n + 1.
    const double low = (piece.low - origin) * per_metre + 0.5;
    const double high = (piece.high - origin) * per_metre + 0.5;
    const auto middle_of = [&](double pixel) { return origin + std::floor(pixel) / per_metre; };
    const auto most = static_cast<int>(kMostAcross * piece.share);
    if (high - low <= 2 * kSliver) {
      add(pixels.coarse ? piece.low : middle_of(low), piece.share);
    } else if (high - low > most) {
      for (int n = 0; n < most; ++n)
        add(origin + (std::lerp(low, high, (n + 0.5) / most) - 0.5) / per_metre, piece.share / most);
    } else {
      for (double from = low; from < high - kSliver;) {
        const double edge = std::floor(from + kSliver) + 1;
        const double to = edge < high - kSliver ? edge : high;
        add(pixels.coarse ? origin + (std::midpoint(from, to) - 0.5) / per_metre : middle_of(from + kSliver),
            piece.share * (to - from) / (high - low));
        from = to;
      }
    }
  }
}

void CellContrast::add(double share, const CellSamples& samples, std::span<const double> measures) {
  // Counted from the first, so that equal measures have no variance at all.
  double mean = 0;
  double mean_square = 0;
  const Box all{{}, {samples[0].count, samples[1].count, samples[2].count}};
  const Index3 stride{1, all.high[0], all.high[0] * all.high[1]};
  Index n = 0;
  for_each_point(all, [&](const Index3& at) {
    const double weight = samples[0].shares[at[0]] * samples[1].shares[at[1]] * samples[2].shares[at[2]];
    mean += weight * (measures[n] - measures[0]);
    mean_square += weight * square(measures[n] - measures[0]);
    for (int a = 0; a < 3; ++a) {
      if (at[a] == 0) continue;
      jumps_[a] += share * weight / (samples[a].shares[at[a]] * samples[a].width) *
                   square(measures[n] - measures[n - stride[a]]);
    }
    ++n;
  });
  variance_within_ += share * std::max(mean_square - square(mean), 0.0);
  mean_ += share * (measures[0] + mean);
  mean_square_ += share * square(measures[0] + mean);
}

Vec3 CellContrast::normal_squared(const Vec3& between_materials) const {
  const double size = dot(jumps_, jumps_);
  if (variance_within_ == 0 || size == 0) return between_materials;
  // A staircase of pixels has as many steps along each axis as its normal has there, so those are squared.
  const Vec3 within{square(jumps_[0]) / size, square(jumps_[1]) / size, square(jumps_[2]) / size};
  const double variance_between =
      between_materials == Vec3{} ? 0 : std::max(mean_square_ - square(mean_), 0.0);
  const double share = variance_within_ / (variance_within_ + variance_between);
  return share * within + (1 - share) * between_materials;
}

}  // namespace undula
