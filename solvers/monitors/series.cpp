#include "solvers/monitors/series.hpp"

#include "solvers/core/overloaded.hpp"

namespace undula {
namespace {

void add_fields(Series& series, const Physics& physics, const std::vector<int>& fields) {
  for (const int field : fields) {
    series.variables.push_back({physics.fields()[field].name, physics.fields()[field].unit});
  }
}

void describe_probe(Series& series, const Probe& probe) {
  series.type = "probe";
  series.dimensions = {{"point", std::ssize(probe.positions)}};
  for (int axis = 0; axis < 3; ++axis) {
    series.coordinates.push_back({kAxisNames[axis], "m", "point", {}});
    for (const Vec3& position : probe.positions) series.coordinates.back().values.push_back(position[axis]);
  }
}

void describe_snapshot(Series& series, const Grid& grid, const Snapshot& snapshot) {
  series.type = "snapshot";
  for (const int axis : {2, 1, 0}) {
    series.coordinates.push_back(
        {kAxisNames[axis], "m", kAxisNames[axis], snapshot_coordinates(grid, snapshot, axis)});
    series.dimensions.push_back({kAxisNames[axis], std::ssize(series.coordinates.back().values)});
  }
}

}  // namespace

Series series_of(const Scenario& scenario, const Physics& physics, const MonitorRequest& request) {
  Series series;
  series.name = request.name;
  series.precision = scenario.precision;
  series.every = request.every;
  series.records = scenario.steps / request.every + 1;
  std::visit(
      Overloaded{
          [&](const Probe& probe) {
            describe_probe(series, probe);
            add_fields(series, physics, probe.fields);
          },
          [&](const Snapshot& snapshot) {
            describe_snapshot(series, scenario.grid, snapshot);
            add_fields(series, physics, snapshot.fields);
          },
          [&](const TotalEnergy&) {
            series.type = "energy";
            series.precision = Precision::float64;
            series.variables = {{"energy", std::array{"J/m^2", "J/m", "J"}[scenario.grid.dimensions() - 1]}};
          }},
      request.quantity);
  return series;
}

std::vector<double> snapshot_coordinates(const Grid& grid, const Snapshot& snapshot, int axis) {
  const Axis& along = grid[axis];
  const auto first = static_cast<Index>(std::ceil(along.index_of(snapshot.region.min[axis])));
  const auto last = static_cast<Index>(std::floor(along.index_of(snapshot.region.max[axis])));
  if (first > last) return {snapshot.region.center()[axis]};
  std::vector<double> coordinates;
  for (Index node = first; node <= last; node += snapshot.stride[axis]) {
    coordinates.push_back(along.position(node, kOnNode));
  }
  return coordinates;
}

Index records_to_buffer(const Series& series, Index values_per_record) {
  constexpr Index kBufferBytes = 4 << 20;
  constexpr Index kMostRecords = 4096;
  const Index fitting = kBufferBytes / (std::max<Index>(values_per_record, 1) * series.bytes_per_value());
  return std::clamp<Index>(fitting, 1, std::min(kMostRecords, series.records));
}

}  // namespace undula
