#include "solvers/monitors/series.hpp"

#include "solvers/monitors/analysis.hpp"

namespace undula {
namespace {

void add_dimension(Series& series, const char* name, const char* unit, std::vector<double> values) {
  series.dimensions.push_back({name, std::ssize(values), unit, std::move(values)});
}

}  // namespace

Series series_of(const Scenario& scenario, const Physics& physics, const MonitorRequest& request) {
  const MonitorKind kind = request.kind;
  if (is_spectral(kind)) return series_of_analysis(scenario, request);
  Series series;
  series.name = request.name;
  series.type = type_of(kind).name;
  series.precision = kind == MonitorKind::energy ? Precision::float64 : scenario.precision;
  series.complex = kind == MonitorKind::dft;
  series.timed = type_of(kind).family != MonitorFamily::map;
  series.stored = kind != MonitorKind::insitu;
  series.every = request.every;
  series.interval = request.interval > 0 ? request.interval : scenario.time_step;
  series.records = series.timed ? scenario.steps / request.every + 1 : 1;
  if (request.interval > 0) {
    series.records = static_cast<Index>(
                         static_cast<double>(scenario.steps) * scenario.time_step / request.interval + 1e-9) +
                     1;
  }

  if (kind == MonitorKind::dft) add_dimension(series, "frequency", "Hz", request.frequencies);
  if (const auto* probe = std::get_if<Probe>(&request.points))
    series.dimensions.push_back({"point", std::ssize(probe->positions)});
  if (const auto* lattice = std::get_if<Lattice>(&request.points)) {
    for (const int axis : {2, 1, 0})
      add_dimension(series, kAxisNames[axis], "m", lattice_coordinates(scenario.grid, *lattice, axis));
  }
  for (const int field : request.fields)
    series.variables.push_back({physics.fields()[field].name, physics.fields()[field].unit});
  if (kind == MonitorKind::energy) series.variables = {{"energy", per_collapsed_metre("J", scenario.grid)}};
  return series;
}

std::vector<double> lattice_coordinates(const Grid& grid, const Lattice& lattice, int axis) {
  const Axis& along = grid[axis];
  const auto first = static_cast<Index>(std::ceil(along.index_of(lattice.region.min[axis])));
  const auto last = static_cast<Index>(std::floor(along.index_of(lattice.region.max[axis])));
  // A slice behind a mirror may lie anywhere.
  if (first > last || lattice.region.max[axis] < along.min) return {lattice.region.center()[axis]};
  std::vector<double> coordinates;
  for (Index node = first; node <= last; node += lattice.stride[axis]) {
    coordinates.push_back(along.position(node, kOnNode));
  }
  for (std::size_t n = 1; lattice.even && along.graded() && n + 1 < coordinates.size(); ++n)
    coordinates[n] = std::lerp(coordinates.front(), coordinates.back(),
                               static_cast<double>(n) / static_cast<double>(coordinates.size() - 1));
  return coordinates;
}

Box lattice_share(const Grid& grid, const std::array<std::vector<double>, 3>& coordinates, const Box& owned) {
  Box share;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& all = coordinates[axis];
    const auto first_from = [&](Index cell) {
      return std::partition_point(all.begin(), all.end(),
                                  [&](double at) { return grid[axis].cell_of(at) < cell; }) -
             all.begin();
    };
    share = share.with_range(axis, first_from(owned.low[axis]), first_from(owned.high[axis]));
  }
  return share;
}

Index records_to_buffer(const Series& series, Index values_per_record) {
  constexpr Index kBufferBytes = 4 << 20;
  constexpr Index kMostRecords = 4096;
  const Index fitting = kBufferBytes / (std::max<Index>(values_per_record, 1) * series.bytes_per_value());
  return series.stored ? std::clamp<Index>(fitting, 1, kMostRecords) : 1;
}

}  // namespace undula
