#include "solvers/monitors/series.hpp"

#include <utility>

#include "solvers/monitors/spectra/analysis.hpp"
#include "solvers/monitors/traces/emission_monitor.hpp"
#include "solvers/monitors/traces/resonance_monitor.hpp"
#include "solvers/numerics/signals/time_warp.hpp"

namespace undula {
namespace {

void add_dimension(Series& series, const char* name, const char* unit, std::vector<double> values) {
  series.dimensions.push_back({name, std::ssize(values), unit, std::move(values)});
}

}  // namespace

Series series_of(const Scenario& scenario, const Physics& physics, const MonitorRequest& request) {
  const MonitorKind kind = request.kind;
  if (is_spectral(kind)) return series_of_analysis(scenario, request);
  if (kind == MonitorKind::resonances) return series_of_resonances(physics, request);
  if (kind == MonitorKind::emission) return series_of_emission(scenario, request);
  Series series;
  series.name = request.name;
  series.type = type_of(kind).name;
  series.precision = kind == MonitorKind::energy ? Precision::float64 : scenario.precision;
  series.complex = kind == MonitorKind::dft;
  series.timed = type_of(kind).family != MonitorFamily::map && type_of(kind).family != MonitorFamily::power;
  series.stored = kind != MonitorKind::insitu;
  series.every = request.every;
  series.interval = request.interval > 0 ? request.interval : scenario.time_step;
  series.records = series.timed ? series.records_up_to(scenario.steps, scenario.time_step) : 1;

  if (kind == MonitorKind::dft) add_dimension(series, "frequency", "Hz", request.frequencies);
  if (const auto* probe = std::get_if<Probe>(&request.points))
    series.dimensions.push_back({"point", std::ssize(probe->positions)});
  if (const auto* lattice = std::get_if<Lattice>(&request.points)) {
    for (const int axis : {2, 1, 0})
      add_dimension(series, kAxisNames[axis], "m", lattice_coordinates(scenario, *lattice, axis));
  }
  const std::vector<MonitoredField> fields = monitored_fields(physics);
  for (const int field : request.fields) series.variables.push_back({fields[field].name, fields[field].unit});
  if (kind == MonitorKind::energy) series.variables = {{"energy", per_collapsed_metre("J", scenario.grid)}};
  const std::string of_power = scenario.has_a_sine() ? "W" : "J";
  if (kind == MonitorKind::intensity)
    series.variables = {{"Ix", of_power + "/m^2"}, {"Iy", of_power + "/m^2"}, {"Iz", of_power + "/m^2"}};
  if (kind == MonitorKind::heating) series.variables = {{"heating", of_power + "/m^3"}};
  if (request.gauges) {
    series.dimensions = {{"channel", std::ssize(request.gauges->centres)}};
    series.variables = {{request.gauges->name, request.gauges->unit}};
  }
  return series;
}

Index steps_between_looks(const Scenario& scenario, const MonitorRequest& request) {
  constexpr double kMostSteps = 1000;
  if (!is_warped(scenario, request)) return request.every;
  auto steps = static_cast<Index>(std::clamp(TimeWarp::longest_interval(scenario), 1.0, kMostSteps));
  while (request.every % steps != 0) --steps;
  return steps;
}

double steps_between_warped_samples(const Scenario& scenario, const MonitorRequest& request) {
  return request.interval > 0 ? request.interval / scenario.time_step
                              : static_cast<double>(steps_between_looks(scenario, request));
}

std::vector<double> lattice_coordinates(const Scenario& scenario, const Lattice& lattice, int axis) {
  const Axis& along = (lattice.whole ? scenario.whole_grid() : scenario.grid)[axis];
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

std::vector<Box> lattice_shares(const Grid& grid, const std::array<std::vector<double>, 3>& coordinates,
                                const Box& owned) {
  std::vector<Box> shares(1);
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid[a];
    const std::vector<double>& all = coordinates[a];
    const auto front = std::ranges::partition_point(all, [&](double at) { return axis.folded(at) != at; });
    const auto first_from = [&](Index cell) {
      return std::partition_point(front, all.end(), [&](double at) { return axis.cell_of(at) < cell; }) -
             all.begin();
    };
    // Behind a mirror the cells run backwards.
    const auto first_below = [&](Index cell) {
      return std::partition_point(all.begin(), front, [&](double at) { return axis.cell_of(at) >= cell; }) -
             all.begin();
    };
    for (const Box& share : std::exchange(shares, {})) {
      if (front != all.begin())
        shares.push_back(share.with_range(a, first_below(owned.high[a]), first_below(owned.low[a])));
      if (front != all.end())
        shares.push_back(share.with_range(a, first_from(owned.low[a]), first_from(owned.high[a])));
    }
  }
  return shares;
}

Index records_to_buffer(const Series& series, Index values_per_record) {
  constexpr Index kBufferBytes = 4 << 20;
  constexpr Index kMostRecords = 4096;
  const Index fitting = kBufferBytes / (std::max<Index>(values_per_record, 1) * series.bytes_per_value());
  return series.stored ? std::clamp<Index>(fitting, 1, kMostRecords) : 1;
}

Index steps_to_buffer(const Series& series, Index points, double time_step) {
  // Each batch reads and writes some forty open records, which a few steps would not pay for.
  constexpr Index kFewestSteps = 16;
  const double share = std::min(series.interval / time_step, 1.0);
  return std::max(static_cast<Index>(share * static_cast<double>(records_to_buffer(series, points))),
                  kFewestSteps);
}

}  // namespace undula
