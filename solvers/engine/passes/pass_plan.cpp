#include "solvers/engine/passes/pass_plan.hpp"

#include <fmt/format.h>

#include "solvers/core/text/figures.hpp"
#include "solvers/monitors/series.hpp"

namespace undula {
namespace {

/// Bounds the points that sources and monitors mark in any box of some size, whole runs counted.
class MarkCounter {
 public:
  MarkCounter(const Grid& grid, const Physics& physics, const Index3& extents)
      : grid_(grid), extents_(extents), taps_(2 * physics.stepping().halo_depth + 1) {}

  double all() const {
    return static_cast<double>(extents_[0]) * static_cast<double>(extents_[1] * extents_[2]);
  }

  double driven_by(const std::vector<Source>& sources) const {
    double points = 0;
    for (const Source& source : sources) {
      if (source.wave) {
        points += around_faces(source);
        continue;
      }
      const double radius =
          source.aperture ? std::hypot(source.aperture->width, source.aperture->height.value_or(0)) / 2 : 0;
      points += around(source.region.grown({radius, radius, radius}));
    }
    return std::min(points, all());
  }

  double read_by(const MonitorRequest& request) const {
    if (const auto* lattice = std::get_if<Lattice>(&request.points))
      return around(lattice->region, lattice->stride);
    const auto* probe = std::get_if<Probe>(&request.points);
    if (probe == nullptr) return kInfinity;
    // Each field may have an offset of its own.
    const bool together =
        std::equal(probe->offsets.begin() + 1, probe->offsets.end(), probe->offsets.begin());
    const std::size_t places =
        (probe->positions.size() + probe->companions.size()) * (together ? 1 : probe->offsets.size());
    return std::min(around({Vec3{}, Vec3{}}) * static_cast<double>(places), all());
  }

 private:
  double around_faces(const Source& source) const {
    double points = 0;
    for (const WaveFace& face : faces_of(grid_, source)) points += around(grid_.region_of(face.nodes));
    return points;
  }

  /// What interpolation at every `stride`-th node of a region can touch.
  double around(const Region& region, const Index3& stride = {1, 1, 1}) const {
    double points = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (grid_[axis].collapsed()) continue;
      const double each = taps_ + (axis == choose_frame(grid_).row_axis ? kPackWidth : 0);
      const auto extent = static_cast<double>(extents_[axis]);
      const double gaps =
          std::min(grid_[axis].index_of(region.max[axis]) - grid_[axis].index_of(region.min[axis]), extent);
      points *= std::min(gaps * std::min(each / static_cast<double>(stride[axis]), 1.0) + each, extent);
    }
    return points;
  }

  const Grid& grid_;
  Index3 extents_;
  double taps_;
};

FieldRange widened(FieldRange range, const Physics& physics, const MonitorRequest& request) {
  const std::vector<MonitoredField> all = monitored_fields(physics);
  for (const int field : request.fields) {
    for (const FieldTerm& term : all[field].terms) {
      const int slot = physics.fields()[term.field].slot;
      range = range.end == 0 ? FieldRange{slot, slot + 1}
                             : FieldRange{std::min(range.first, slot), std::max(range.end, slot + 1)};
    }
  }
  return range;
}

}  // namespace

PassPlan::PassPlan(const Scenario& scenario, const Physics& physics) : tapped(scenario.monitors.size()) {
  const Stepping& stepping = physics.stepping();
  for (const Axis& axis : scenario.grid.axes) {
    const bool walled = is_wall(axis.boundary[kLow]) || is_wall(axis.boundary[kHigh]);
    if (!stepping.mirrors_walls || axis.collapsed() || !walled ||
        axis.total_cells() > 2 * stepping.halo_depth)
      continue;
    longest = 1;
    limited_by = "the grid is too thin beside a wall";
  }
  if (scenario.grid.has_bloch_walls()) {
    longest = 1;
    limited_by = "the fields are complex";
  }
  if (std::ranges::any_of(scenario.grid.axes, std::mem_fn(&Axis::has_supergrid))) {
    longest = 1;
    limited_by = "a layer is a supergrid";
  }
  if (stepping.phases.size() > 2) {
    longest = 1;
    limited_by = "the rock is tilted";
  }
  if (stepping.has_cuts) {
    longest = 1;
    limited_by = "surfaces cut the cells";
  }
  const MarkCounter counter(scenario.grid, physics, scenario.grid.points().extents());
  // A tap is written, read and written again, so it pays only for a part of the state. A large one also
  // takes memory, and is not worth that for a monitor that would seldom end a pass.
  constexpr double kFewValues = 1 << 19;
  constexpr Index kSeldom = 24;
  const auto cells = static_cast<double>(scenario.grid.total_cells());
  const double most_values = std::max(cells * stepping.values_moved / 24, kFewValues);

  std::vector<std::pair<double, std::size_t>> by_size;
  for (std::size_t n = 0; n < tapped.size(); ++n)
    by_size.emplace_back(counter.read_by(scenario.monitors[n]), n);
  std::sort(by_size.begin(), by_size.end());
  for (const auto& [points, n] : by_size) {
    const MonitorRequest& request = scenario.monitors[n];
    const Index every = steps_between_looks(scenario, request);
    const FieldRange fields = widened(tapped_fields, physics, request);
    tapped[n] = std::isfinite(points) &&
                (tapped_points + points) * (fields.end - fields.first) <= most_values &&
                (every < kSeldom || points <= cells / 16);
    if (tapped[n]) {
      tapped_points += points;
      tapped_fields = fields;
    }
    // One that starts late leaves a good part of the run to longer passes.
    if (tapped[n] || every >= longest || request.first_step > scenario.steps / 4) continue;
    longest = static_cast<int>(every);
    limited_by = fmt::format("monitor '{}' reads {} of the grid every {}", request.name,
                             points < cells || is_spectral(request.kind) ? "too much" : "all",
                             every == 1 ? "step" : counted(every, "step"));
  }
}

double PassPlan::values_marked(const Scenario& scenario, const Physics& physics,
                               const Index3& extents) const {
  const MarkCounter counter(scenario.grid, physics, extents);
  double read = 0;
  for (std::size_t n = 0; n < tapped.size(); ++n)
    read += tapped[n] ? counter.read_by(scenario.monitors[n]) : 0;
  return std::min(read, counter.all()) * (tapped_fields.end - tapped_fields.first) +
         counter.driven_by(scenario.sources) * physics.stepping().slots;
}

}  // namespace undula
