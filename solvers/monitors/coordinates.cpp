#include "solvers/monitors/coordinates.hpp"

namespace undula {
namespace {

std::vector<Coordinate> coordinates_of(const std::string& prefix, const std::vector<Vec3>& points,
                                       const std::vector<std::string>& axes,
                                       const std::vector<Index>& extents) {
  std::vector<Coordinate> coordinates;
  for (int a = 0; a < 3; ++a) {
    Coordinate& along = coordinates.emplace_back(Coordinate{prefix + kAxisNames[a], axes, extents, {}});
    for (const Vec3& point : points) along.values.push_back(point[a]);
  }
  return coordinates;
}

}  // namespace

std::vector<Coordinate> source_coordinates(const Scenario& scenario, Index shots) {
  if (scenario.shots.empty()) return {};
  std::vector<Vec3> sources(shots);
  for (Index shot = 0; shot < shots; ++shot) sources[shot] = scenario.shots[shot].position;
  return coordinates_of("source_", sources, {"shot"}, {shots});
}

std::vector<Coordinate> point_coordinates(const Scenario& scenario, const MonitorRequest& monitor,
                                          Index shots) {
  const auto* probe = std::get_if<Probe>(&monitor.points);
  if (probe == nullptr || monitor.kind == MonitorKind::resonances || monitor.kind == MonitorKind::emission)
    return {};
  if (const Gauges* gauges = monitor.gauges.get()) {
    const Index channels = std::ssize(gauges->centres);
    std::vector<Coordinate> of_channels = coordinates_of("", gauges->centres, {"channel"}, {channels});
    if (!gauges->distances.empty())
      of_channels.push_back({"distance", {"channel"}, {channels}, gauges->distances});
    return of_channels;
  }
  const Index points = std::ssize(probe->positions);
  if (probe->spread == Probe::Spread::fixed) return coordinates_of("", probe->positions, {"point"}, {points});
  std::vector<Vec3> all;
  for (Index shot = 0; shot < shots; ++shot) {
    for (const Vec3& position : scenario.positions_in(shot, *probe)) all.push_back(position);
  }
  return coordinates_of("", all, {"shot", "point"}, {shots, points});
}

}  // namespace undula
