#include "io/segy/gathers.hpp"

#include <deque>
#include <future>

#include <fmt/format.h>

#include "io/formats/durable_file.hpp"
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

std::vector<float> by_trace(const std::vector<float>& by_time, std::size_t samples) {
  constexpr std::size_t kInCache = 16;
  const std::size_t traces = by_time.size() / samples;
  std::vector<float> turned(by_time.size());
  for (std::size_t early = 0; early < samples; early += kInCache) {
    const std::size_t late = std::min(early + kInCache, samples);
    for (std::size_t trace = 0; trace < traces; ++trace) {
      for (std::size_t n = early; n < late; ++n) turned[trace * samples + n] = by_time[n * traces + trace];
    }
  }
  return turned;
}

GatherGeometry geometry_of(const Scenario& scenario, const MonitorRequest& monitor, std::size_t variable,
                           Index shot) {
  const auto& probe = std::get<Probe>(monitor.points);
  GatherGeometry gather{
      shot + 1, {}, monitor.gauges ? monitor.gauges->centres : scenario.positions_in(shot, probe)};
  if (!scenario.sources.empty())
    gather.source = scenario.sources.front().region.center() + scenario.shift_of(shot);
  for (Vec3& receiver : gather.receivers) receiver = receiver + probe.offsets[variable];
  return gather;
}

void write_field(const std::filesystem::path& path, const ResultsIndex& index, const ResultsFolder& folder,
                 std::size_t id, std::size_t variable) {
  constexpr std::size_t kWriters = 3;
  constexpr std::size_t kWorthAThread = 1U << 17U;
  const Series& series = index.series[id];
  const auto gather_of = [&](Index shot) {
    return geometry_of(index.scenario, index.scenario.monitors[id], variable, shot);
  };
  SegyPlan plan = plan_of(index, series, series.variables[variable]);
  plan.bins = MidpointBins(index.scenario.runs(), gather_of);
  start_segy(path, plan);
  RecordReader reader = index.reader(folder.path(), id, variable);
  const auto samples = static_cast<hsize_t>(plan.samples);
  // As many as a chunk is wide, so that each is unpacked once.
  const auto at_once = static_cast<Index>(reader.variable().chunks(index.shots(), plan.samples).shape.back());
  // Only one thread may use HDF5, but others can turn and write what it has read.
  std::deque<std::future<void>> writing;
  for (Index shot = 0; shot < index.shots(); ++shot) {
    const auto gather = std::make_shared<GatherGeometry>(gather_of(shot));
    for (Index first = 0; first < plan.traces_per_gather; first += at_once) {
      const auto count = static_cast<hsize_t>(std::min(at_once, plan.traces_per_gather - first));
      std::vector<float> values(samples * count);
      reader.read(shot, {0, static_cast<hsize_t>(first)}, {samples, count}, H5T_NATIVE_FLOAT, values.data());
      const auto policy = values.size() < kWorthAThread ? std::launch::deferred : std::launch::async;
      for (; writing.size() >= kWriters; writing.pop_front()) writing.front().get();
      writing.push_back(std::async(policy, [&, gather, first, by_time = std::move(values)] {
        write_segy_traces(path, plan, *gather, first, by_trace(by_time, samples));
      }));
    }
  }
  for (std::future<void>& traces : writing) traces.get();
}

}  // namespace

std::string gather_name(const std::string& monitor, const std::string& field) {
  return fmt::format("gathers/{}_{}.sgy", monitor, field);
}

std::vector<std::string> gather_names(const ResultsIndex& index) {
  std::vector<std::string> names;
  for (std::size_t id = 0; id < index.series.size(); ++id) {
    if (!index.scenario.monitors[id].segy) continue;
    for (const Series::Variable& variable : index.series[id].variables)
      names.push_back(gather_name(index.series[id].name, variable.name));
  }
  return names;
}

void export_gathers(const ResultsIndex& index, const ResultsFolder& folder) {
  for (std::size_t id = 0; id < index.series.size(); ++id) {
    if (!index.scenario.monitors[id].segy) continue;
    const Series& series = index.series[id];
    for (std::size_t variable = 0; variable < series.variables.size(); ++variable) {
      folder.export_file(gather_name(series.name, series.variables[variable].name), [&](const auto& path) {
        replace_file(path, [&](const auto& draft) { write_field(draft, index, folder, id, variable); });
      });
    }
  }
}

}  // namespace undula
