#include "solvers/physics/maxwell/modes/cross_section.hpp"

#include <utility>

#include "solvers/core/constants.hpp"
#include "solvers/geometry/scene_index.hpp"

namespace undula::maxwell {
namespace {

CrossSection::Line line_of(const Axis& axis, Index first, Index last) {
  CrossSection::Line line;
  line.nodes = last - first + 1;
  line.periodic = axis.periodic() && last - first == axis.cells;
  for (const Side side : {kLow, kHigh}) {
    const bool on_wall = is_wall(axis.boundary[side]) && (side == kLow ? first == 0 : last == axis.cells);
    line.magnetic_wall[side] = on_wall && axis.boundary[side] == Boundary::pmc;
    line.open[side] = !on_wall && !line.periodic && !axis.collapsed();
  }
  for (Index point = first; point <= last; ++point) {
    const double before = point > first ? axis.width(point - 1, kBetweenNodes) : 0;
    const double after = point < last ? axis.width(point, kBetweenNodes) : 0;
    line.widths[kOnNode].push_back(axis.collapsed() ? 1 : (before + after) / 2);
    line.widths[kBetweenNodes].push_back(axis.collapsed() ? 1 : after);
  }
  return line;
}

/// Whether its skin depth is under a third of a cell, so that it acts as a perfect conductor.
bool shuts_fields_out(const Dielectric& dielectric, double frequency, double spacing) {
  return frequency > 0 &&
         std::abs(dielectric.at(frequency)) * square(2 * kPi * frequency * spacing / kSpeedOfLight) > 18;
}

}  // namespace

CrossSection::CrossSection(const Scenario& scenario, int axis, const Box& nodes)
    : spacing(scenario.grid[axis].collapsed() ? scenario.grid.finest_spacing()
                                              : scenario.grid[axis].width(nodes.low[axis], kOnNode)),
      time_step(scenario.time_step) {
  const std::array axes{(axis + 1) % 3, (axis + 2) % 3, axis};
  for (const int n : {0, 1})
    lines[n] = line_of(scenario.grid[axes[n]], nodes.low[axes[n]], nodes.high[axes[n]] - 1);
  const YeeMedium yee(scenario);
  const Medium medium(scenario, nodes);
  const SceneIndex scene(Scene(scenario).around(nodes.grown(yee.reach())));
  points.resize(nodes.size());
  for_each_point(nodes, [&](const Index3& node) {
    Point& point = points[place_of(node[axes[0]] - nodes.low[axes[0]], node[axes[1]] - nodes.low[axes[1]])];
    const Scene around = scene.around(Box::of(node).grown(yee.reach()));
    for (int n = 0; n < 3; ++n) {
      point.dielectric[n] = yee.dielectric_at(medium, around, node, axes[n]);
      const double length = yee.length_at(around, node, axes[n]);
      if (length == 0) point.surface[n] = std::exchange(point.dielectric[n], std::nullopt);
      if (point.dielectric[n] &&
          shuts_fields_out(*point.dielectric[n], scenario.band.peak, spacing * std::sqrt(length)))
        point.dielectric[n].reset();
      Permeability permeability = yee.permeability_at(medium, around, node, axes[n]);
      point.permeability[n] = std::isinf(permeability.instant) ? 1 : permeability.instant;
      point.skin[n] = std::move(permeability.poles);
      if (n < 2 && length > 0 && yee.conformal_metal().is_present())
        point.cut[n] = yee.area_at(around, node, axes[1 - n]) / length;
    }
  });
}

bool CrossSection::is_open() const {
  for (const int line : {0, 1}) {
    for (const Side side : {kLow, kHigh}) {
      if (lines[line].open[side] && beyond(line, side)) return true;
    }
  }
  return false;
}

CrossSection CrossSection::widened(int line, Side side, Index cells) const {
  CrossSection wider = *this;
  Line& longer = wider.lines[line];
  longer.nodes += cells;
  std::vector<double>& gaps = longer.widths[kBetweenNodes];
  gaps.insert(side == kLow ? gaps.begin() : gaps.end() - 1, cells,
              side == kLow ? gaps.front() : gaps.end()[-2]);
  longer.widths[kOnNode].clear();
  for (Index n = 0; n < longer.nodes; ++n)
    longer.widths[kOnNode].push_back(((n > 0 ? gaps[n - 1] : 0) + gaps[n]) / 2);
  wider.points.clear();
  for_each_point({{}, {wider.lines[0].nodes, wider.lines[1].nodes, 1}}, [&](Index3 node) {
    node[line] = std::clamp<Index>(node[line] - (side == kLow ? cells : 0), 0, lines[line].nodes - 1);
    wider.points.push_back(points[place_of(node[0], node[1])]);
  });
  return wider;
}

std::optional<CrossSection> CrossSection::beyond(int line, Side side) const {
  CrossSection edge = *this;
  edge.lines[line] = {1, false, {}, {}, {{{1}, {1}}}};
  edge.points.clear();
  const Index rim = side == kLow ? 0 : lines[line].nodes - 1;
  const Index length = lines[1 - line].nodes;
  bool all_metal = true;
  for (Index n = 0; n < length; ++n) {
    const Point& point = edge.points.emplace_back(points[line == 0 ? place_of(rim, n) : place_of(n, rim)]);
    all_metal = all_metal && (!point.dielectric[1 - line] || (n + 1 == length && length > 1));
  }
  return all_metal ? std::nullopt : std::optional(std::move(edge));
}

}  // namespace undula::maxwell
