#include "solvers/engine/pass_plan.hpp"

#include <fmt/core.h>

#include "solvers/core/text.hpp"

namespace undula {
namespace {

/// The points of all runs that interpolation over a region can touch.
double points_around(const Grid& grid, const Region& region, double taps) {
  double points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid[axis].collapsed()) continue;
    const double across = (region.max[axis] - region.min[axis]) / grid[axis].spacing() + taps;
    points *= std::min(across + (axis == choose_frame(grid).row_axis ? kPackWidth : 0),
                       static_cast<double>(grid[axis].total_cells()));
  }
  return points;
}

double points_read(const Scenario& scenario, const MonitorRequest& request, double taps) {
  if (const auto* lattice = std::get_if<Lattice>(&request.points))
    return points_around(scenario.grid, lattice->region, taps);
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
  // A tap moves half as much again as a single step does, so it pays only for a part of the grid. A large
  // one also takes memory, and is not worth that for a monitor that would seldom end a pass.
  constexpr double kFewPoints = 1 << 16;
  constexpr Index kSeldom = 24;
  const auto cells = static_cast<double>(scenario.grid.total_cells());
  const double most_points = std::max(cells / 3, kFewPoints);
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
    tapped[n] = tapped_points + points <= most_points && (request.every < kSeldom || points <= cells / 16);
    if (tapped[n]) tapped_points += points;
    if (tapped[n] || request.every >= longest || request.first_step > 0) continue;
    longest = static_cast<int>(request.every);
    limited_by = fmt::format("monitor '{}' reads {} of the grid every {}", request.name,
                             points < cells ? "too much" : "all",
                             request.every == 1 ? "step" : counted(request.every, "step"));
  }
}

}  // namespace undula
