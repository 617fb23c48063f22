#include "solvers/physics/physics.hpp"

#include "solvers/physics/cuts/cut_surfaces.hpp"

namespace undula {

std::vector<MonitoredField> monitored_fields(const Physics& physics) {
  std::vector<MonitoredField> all;
  for (const FieldInfo& field : physics.fields()) {
    if (!field.name.empty()) all.push_back({field.name, field.unit, {{static_cast<int>(all.size())}}});
  }
  for (MonitoredField& field : physics.derived_fields()) all.push_back(std::move(field));
  return all;
}

CoefficientRule coefficient_rule_of(const Physics& physics, const CutSurfaces* cuts) {
  return cuts != nullptr ? cuts->coefficient_rule() : physics.coefficient_rule();
}

AxisSampling sampling_of(const Physics& physics, const Grid& grid, int field, int axis, bool for_source) {
  AxisSampling sampling{
      &grid[axis], physics.fields()[field].stagger[axis], {}, physics.stepping().halo_depth};
  for (const Side side : {kLow, kHigh}) {
    if (is_wall(grid[axis].boundary[side]))
      sampling.walls[side] = physics.wall_rule(field, axis, side, for_source);
  }
  return sampling;
}

double inverse_diagonal(const Grid& grid) {
  double sum = 0;
  for (const Axis& axis : grid.axes) sum += axis.collapsed() ? 0 : 1 / square(axis.extreme_widths()[0]);
  return std::sqrt(sum);
}

}  // namespace undula
