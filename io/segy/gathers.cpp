#include "io/segy/gathers.hpp"

#include <fmt/format.h>

#include "io/formats/durable_file.hpp"
#include "io/hdf5/handle.hpp"
#include "io/segy/segy_writer.hpp"
#include "solvers/core/version.hpp"

namespace undula {
namespace {

SegyPlan plan_of(const ResultsIndex& index, const Series& series, const Series::Variable& variable) {
  SegyPlan plan{
      series.time_of(1),
      series.records,
      series.dimensions.back().size,
      0,
      {fmt::format("Synthetic gathers by Undula {}, {}", kVersion, index.physics),
       fmt::format("Field {} in {}; coordinates in metres, z is depth", variable.name, variable.unit)}};
  for (const Axis& axis : index.scenario.grid.axes)
    plan.largest_coordinate = std::max({plan.largest_coordinate, std::abs(axis.min), std::abs(axis.max)});
  return plan;
}

/// Some traces of one shot, trace by trace.
std::vector<float> read_traces(hid_t dataset, std::optional<hsize_t> shot, hsize_t samples, hsize_t first,
                               hsize_t count) {
  h5::Extents start{0, first};
  h5::Extents extents{samples, count};
  if (shot) {
    start.insert(start.begin(), *shot);
    extents.insert(extents.begin(), 1);
  }
  std::vector<float> by_time(samples * count);
  h5::read_block(dataset, start, extents, H5T_NATIVE_FLOAT, by_time.data());
  std::vector<float> by_trace(by_time.size());
  for (std::size_t n = 0; n < by_time.size(); ++n) by_trace[n % count * samples + n / count] = by_time[n];
  return by_trace;
}

void write_field(const std::filesystem::path& path, const ResultsIndex& index, const ResultsFolder& folder,
                 std::size_t id, std::size_t variable) {
  constexpr Index kValuesAtOnce = 1 << 23;
  const Scenario& scenario = index.scenario;
  const Series& series = index.series[id];
  const std::string& field = series.variables[variable].name;
  const auto& probe = std::get<Probe>(scenario.monitors[id].points);
  const SegyPlan plan = plan_of(index, series, series.variables[variable]);
  start_segy(path, plan);
  for (Index shot = 0; shot < (index.is_survey() ? index.shots : 1); ++shot) {
    // Opened afresh, since HDF5 keeps every part that it has read open until then.
    const h5::Handle file = h5::open_file(folder.index());
    const h5::Handle dataset(H5Dopen2(file, fmt::format("/{}/{}", series.name, field).c_str(), H5P_DEFAULT));
    GatherGeometry gather{shot + 1, {}, scenario.positions_in(shot, probe)};
    if (!scenario.sources.empty())
      gather.source = scenario.sources.front().region.center() + scenario.shift_of(shot);
    for (Vec3& receiver : gather.receivers) receiver = receiver + probe.offsets[variable];
    const Index at_once = kValuesAtOnce / plan.samples;
    for (Index first = 0; first < plan.traces_per_gather; first += at_once) {
      const std::vector<float> traces =
          read_traces(dataset, index.is_survey() ? std::optional<hsize_t>(shot) : std::nullopt, plan.samples,
                      first, std::min(at_once, plan.traces_per_gather - first));
      write_segy_traces(path, plan, gather, first, traces);
    }
  }
}

}  // namespace

void export_gathers(const ResultsIndex& index, const ResultsFolder& folder) {
  for (std::size_t id = 0; id < index.series.size(); ++id) {
    if (!index.scenario.monitors[id].segy) continue;
    std::filesystem::create_directories(folder.gathers());
    const Series& series = index.series[id];
    for (std::size_t variable = 0; variable < series.variables.size(); ++variable) {
      replace_file(
          folder.gathers() / fmt::format("{}_{}.sgy", series.name, series.variables[variable].name),
          [&](const std::filesystem::path& path) { write_field(path, index, folder, id, variable); });
    }
  }
}

}  // namespace undula
