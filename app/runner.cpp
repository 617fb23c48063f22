#include "app/runner.hpp"

#include <fmt/core.h>

#include "app/planning.hpp"
#include "app/progress.hpp"
#include "app/stop_request.hpp"
#include "io/config/config.hpp"
#include "io/formats/text_file.hpp"
#include "io/hdf5/results_writer.hpp"
#include "solvers/backends/cpu/host_memory.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/text.hpp"
#include "solvers/engine/simulation.hpp"

namespace undula {
namespace {

void on_root(const Communicator& world, const std::function<void()>& work) {
  world.agree([&] {
    if (world.is_root()) work();
  });
}

/// A kill loses at most a tenth of a run's records, and a week's run still has only hundreds of parts.
double seconds_to_next_commit(double elapsed) { return std::clamp(elapsed / 10, 2.0, 3600.0); }

/// Steps in batches of a fraction of a second. Only between them do ranks compare clocks, and the
/// host wait for the device. Returns the status.
std::string step_through(const Job& job, Simulation& simulation, ResultsWriter& writer,
                         const RunSettings& settings) {
  constexpr double kSecondsInBatch = 0.2;
  const Index steps = job.scenario.steps;
  const StopRequest stop;
  Progress progress(steps, job.scenario.grid.total_cells(), job.communicator.is_root() && !settings.quiet);
  const Stopwatch clock;
  double next_commit = seconds_to_next_commit(0);
  double previous = 0;
  for (Index batch = 1; simulation.step() < steps;) {
    simulation.advance(std::min(batch, steps - simulation.step()));
    job.backend.synchronize();
    std::array agreed{clock.seconds(), StopRequest::raised() ? 1.0 : 0.0};
    job.communicator.max(agreed);
    const double now = agreed[0];
    progress.update(simulation.step(), now);
    if (simulation.step() == steps || now >= settings.most_seconds) break;
    if (agreed[1] > 0) return "stopped";
    if (now >= next_commit) {
      simulation.flush();
      writer.commit("running");
      next_commit = now + seconds_to_next_commit(now);
    }
    const double growth = std::min(kSecondsInBatch / (now - previous), 8.0);
    batch = std::max<Index>(static_cast<Index>(static_cast<double>(batch) * growth), 1);
    previous = now;
  }
  return "finished";
}

void warn_of_idle_sources(LoadedConfig& config, const Simulation& simulation) {
  for (const int source : simulation.idle_sources()) {
    config.root()["sources"][source].warn(
        "this source lies in a perfect conductor or is shorted by a wall, so it drives nothing; move or turn "
        "it");
  }
}

}  // namespace

Summary run_job(LoadedConfig& config, const Processor& processor, const RunSettings& settings,
                const Stopwatch& clock, const Communicator& world) {
  const Scenario& scenario = config.scenario();
  Backend& backend = *processor.backend;
  const Plan plan(scenario);
  const Decomposition decomposition = decompose(config, plan, world.size());
  const MemoryNeed need = plan.memory_of(decomposition, world.rank(), backend.granule());
  const bool in_place = fit_in_memory(config, need, processor, settings.in_place, world);
  ResultsFolder folder(settings.output);
  on_root(world, [&] {
    folder.check(settings.overwrite);
    if (plan.output_bytes() <= folder.free_bytes()) return;
    config.root()["monitors"].warn(
        fmt::format("the results will take {}, but the disk has {} free; record less, or less often",
                    bytes_text(plan.output_bytes()), bytes_text(folder.free_bytes())));
  });
  print_warnings(config, world);
  if (world.is_root() && !settings.quiet) {
    fmt::print("{}backend     {}{}\n", describe_job(scenario, plan, decomposition), processor.description(),
               in_place && !backend.on_host() ? ", in place" : "");
  }

  const Job job{scenario, plan.physics(), decomposition, world, backend};
  ResultsWriter writer(folder, world,
                       {name_of(scenario.physics), config.resolved(), scenario.time_step, {}, {}});
  const std::unique_ptr<Simulation> simulation = start_simulation(job, in_place, writer);
  warn_of_idle_sources(config, *simulation);
  print_warnings(config, world);
  on_root(world, [&] {
    folder.claim(settings.overwrite);
    write_text_file(folder.resolved_config(), config.resolved());
  });
  writer.commit("running");

  Summary summary{"failed",     name_of(backend.kind()),    backend.description(), in_place,
                  world.size(), scenario.grid.total_cells()};
  summary.time_step = scenario.time_step;
  summary.bytes_moved_per_cell = plan.bytes_moved_per_cell();
  summary.setup_seconds = world.max(clock.seconds());
  const Stopwatch stepping;
  const auto close = [&] {
    writer.commit(summary.status);
    summary.steps = simulation->step();
    summary.stepping_seconds = world.max(stepping.seconds());
    summary.peak_bytes_per_rank = world.max(backend.peak_bytes());
    summary.peak_host_bytes_per_rank = world.max(peak_host_bytes());
    on_root(world, [&] { write_text_file(folder.summary(), to_json(summary)); });
  };
  try {
    const std::string status = step_through(job, *simulation, writer, settings);
    simulation->finish();
    summary.status = status;
  } catch (const AgreedError&) {
    try {
      simulation->flush();
    } catch (const AgreedError&) {  // NOLINT(bugprone-empty-catch): the first failure is the one to report
    }
    close();
    throw;
  }
  close();
  return summary;
}

}  // namespace undula
