#include "solvers/engine/pass_plan.hpp"

#include <fmt/core.h>

#include "solvers/core/text.hpp"

namespace undula {
namespace {

/// The points of all runs that interpolation at every `stride`-th node of a region can touch.
double points_around(const Grid& grid, const Region& region, double taps, const Index3& stride = {1, 1, 1}) {
  double points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid[axis].collapsed()) continue;
    const double each = taps + (axis == choose_frame(grid).row_axis ? kPackWidth : 0);
    const double gaps = (region.max[axis] - region.min[axis]) / grid[axis].spacing();
    points *= std::min(gaps * std::min(each / static_cast<double>(stride[axis]), 1.0) + each,
                       static_cast<double>(grid[axis].total_cells()));
  }
  return points;
}

FieldRange widened(FieldRange range, const Physics& physics, const MonitorRequest& request) {
  for (const int field : request.fields) {
    const int slot = physics.fields()[field].slot;
    range = range.end == 0 ? FieldRange{slot, slot + 1}
                           : FieldRange{std::min(range.first, slot), std::max(range.end, slot + 1)};
  }
  return range;
}

double points_read(const Scenario& scenario, const MonitorRequest& request, double taps) {
  if (const auto* lattice = std::get_if<Lattice>(&request.points))
    return points_around(scenario.grid, lattice->region, taps, lattice->stride);
  const auto* probe = std::get_if<Probe>(&request.points);
  if (probe == nullptr) return kInfinity;
  // Each field may have an offset of its own.
  const bool together = std::equal(probe->offsets.begin() + 1, probe->offsets.end(), probe->offsets.begin());
  return std::min(points_around(scenario.grid, {Vec3{}, Vec3{}}, taps) *
                      static_cast<double>(probe->positions.size() * (together ? 1 : probe->offsets.size())),
                  static_cast<double>(scenario.grid.total_cells()));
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
  const double taps = 2 * stepping.halo_depth + 1;
  // A tap is written, read and written again, so it pays only for a part of the state. A large one also
  // takes memory, and is not worth that for a monitor that would seldom end a pass.
  constexpr double kFewValues = 1 << 19;
  constexpr Index kSeldom = 24;
  const auto cells = static_cast<double>(scenario.grid.total_cells());
  const double most_values = std::max(cells * stepping.values_moved / 24, kFewValues);
  for (const Source& source : scenario.sources) {
    const double radius =
        source.aperture ? std::hypot(source.aperture->width, source.aperture->height.value_or(0)) / 2 : 0;
    driven_points += points_around(scenario.grid, source.region.grown({radius, radius, radius}), taps);
  }
  driven_points = std::min(driven_points, cells);

  std::vector<std::pair<double, std::size_t>> by_size;
  for (std::size_t n = 0; n < tapped.size(); ++n)
    by_size.emplace_back(points_read(scenario, scenario.monitors[n], taps), n);
  std::sort(by_size.begin(), by_size.end());
  for (const auto& [points, n] : by_size) {
    const MonitorRequest& request = scenario.monitors[n];
    const FieldRange fields = widened(tapped_fields, physics, request);
    tapped[n] = std::isfinite(points) &&
                (tapped_points + points) * (fields.end - fields.first) <= most_values &&
                (request.every < kSeldom || points <= cells / 16);
    if (tapped[n]) {
      tapped_points += points;
      tapped_fields = fields;
    }
    // One that starts late leaves a good part of the run to longer passes.
    if (tapped[n] || request.every >= longest || request.first_step > scenario.steps / 4) continue;
    longest = static_cast<int>(request.every);
    limited_by = fmt::format("monitor '{}' reads {} of the grid every {}", request.name,
                             points < cells ? "too much" : "all",
                             request.every == 1 ? "step" : counted(request.every, "step"));
  }
}

}  // namespace undula
