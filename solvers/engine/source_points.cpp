#include "solvers/engine/source_points.hpp"

#include <unordered_map>

#include "solvers/numerics/aperture.hpp"

namespace undula {
namespace {

using StoredTaps = std::vector<std::pair<Index, double>>;

StoredTaps stored_taps(const Axis& axis, const Taps& taps, Index low, Index high) {
  StoredTaps found;
  for (Index tap = taps.first; tap < taps.end(); ++tap) {
    const double density = taps.weights[tap - taps.first];
    const Index first = axis.periodic() ? low + modulo(tap - low, axis.cells) : tap;
    for (Index point = first; density != 0 && point >= low && point < high; point += axis.cells) {
      found.emplace_back(point, density);
      if (!axis.periodic()) break;
    }
  }
  return found;
}

template <class Visit>
void for_each_stored_point(const Job& job, const Box& stored, const ConductorGuard& guard,
                           const Region& region, int field, Visit&& visit) {
  std::array<StoredTaps, 3> along;
  for (int axis = 0; axis < 3; ++axis) {
    const AxisSampling sampling = sampling_of(job.physics, job.scenario.grid, field, axis, true);
    Taps taps = density_between(sampling, region.min[axis], region.max[axis]);
    if (region.min == region.max) guard.fold(taps, region.min, axis, sampling.stagger);
    along[axis] = stored_taps(*sampling.axis, taps, stored.low[axis], stored.high[axis]);
    if (along[axis].empty()) return;
  }
  for (const auto& [k, in_z] : along[2]) {
    for (const auto& [j, in_y] : along[1]) {
      for (const auto& [i, in_x] : along[0]) visit(Index3{i, j, k}, in_x * in_y * in_z);
    }
  }
}

}  // namespace

std::vector<SourcePoint> spread_source(const Job& job, const Box& stored, const ConductorGuard& guard,
                                       const Source& source, int field) {
  std::vector<SourcePoint> points;
  if (!source.aperture) {
    for_each_stored_point(job, stored, guard, source.region, field, [&](const Index3& point, double density) {
      points.push_back({point, density});
    });
    return points;
  }
  // Each point gathers from hundreds of places on the face, always in the same order.
  const Grid& grid = job.scenario.grid;
  const ArrayView numbering{stored, 0, {1, stored.extent(0), stored.extent(0) * stored.extent(1)}};
  std::unordered_map<Index, std::size_t> place_of;
  for (const SurfacePoint& on_face : points_on(*source.aperture, source.region.center(), grid)) {
    const Vec3 position = grid.region().clamp(on_face.position);
    for_each_stored_point(
        job, stored, guard, {position, position}, field, [&](const Index3& point, double density) {
          const auto [place, fresh] = place_of.try_emplace(numbering.offset(point), points.size());
          if (fresh) points.push_back({point, 0});
          points[place->second].density += on_face.area * density;
        });
  }
  return points;
}

}  // namespace undula
