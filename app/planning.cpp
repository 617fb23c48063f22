#include "app/planning.hpp"

#include <fmt/format.h>

#include "io/config/config.hpp"
#include "io/formats/text_file.hpp"
#include "solvers/backends/cpu/host_memory.hpp"
#include "solvers/core/text.hpp"

namespace undula {

ConfigText read_config(const ConfigOptions& options, const Communicator& world) {
  std::string text;
  world.agree([&] {
    if (world.is_root()) text = read_text_file(options.path);
  });
  return {options.path, world.broadcast(text), options.overrides};
}

std::unique_ptr<LoadedConfig> load_config(const ConfigText& text, const Communicator& world) {
  std::unique_ptr<LoadedConfig> config;
  world.agree([&] { config = std::make_unique<LoadedConfig>(text); });
  return config;
}

Decomposition decompose(LoadedConfig& config, const Plan& plan, int ranks) {
  const Grid& grid = config.scenario().grid;
  const int depth = plan.physics().halo_depth();
  if (const auto decomposition = Decomposition::choose(grid, ranks, depth)) return *decomposition;
  auto fewer = static_cast<int>(std::min<Index>(ranks, grid.total_cells()));
  while (!Decomposition::choose(grid, fewer, depth)) --fewer;
  config.refuse(
      config.root()["grid"],
      fmt::format("a grid of {} x {} x {} cells cannot be cut into {} boxes; use {}", grid[0].total_cells(),
                  grid[1].total_cells(), grid[2].total_cells(), ranks, counted(fewer, "rank")));
}

bool fit_in_memory(LoadedConfig& config, const MemoryNeed& need, const Processor& processor,
                   bool in_place_wanted, const Communicator& world) {
  const Backend& backend = *processor.backend;
  const auto require = [&](double bytes, double free, const char* where) {
    world.agree([&] {
      if (bytes <= free) return;
      config.refuse(
          config.root()["grid"]["spacing"],
          fmt::format(
              "the job needs {} of memory {}, but {} is free; use a coarser spacing, a smaller grid or "
              "snapshots{}, or more {}",
              bytes_text(bytes), where, bytes_text(free),
              config.scenario().precision == Precision::float64 ? ", single precision" : "",
              backend.on_host() ? "nodes" : "GPUs (or --backend cpu)"));
    });
  };
  const double on_host = need.on_host + (backend.on_host() ? need.on_device(true) : 0);
  require(processor.node.sum(on_host), free_host_bytes(), world.size() > 1 ? "on one node" : "here");
  if (backend.on_host()) {
    require(on_host, free_address_bytes(), "under this process's ulimit");
    return true;
  }
  constexpr double kForTheRuntime = 128 << 20;
  const double free = processor.sharers.min(backend.free_bytes());
  require(processor.sharers.sum(need.on_device(true) + kForTheRuntime), free, "on one GPU");
  const bool two_copies_fit = processor.sharers.sum(need.on_device(false) + kForTheRuntime) <= free;
  return world.min(two_copies_fit ? 1 : 0) == 0 || in_place_wanted;
}

std::string describe_job(const Scenario& scenario, const Plan& plan, const Decomposition& decomposition) {
  const Grid& grid = scenario.grid;
  std::vector<Index> cells;
  std::vector<std::string> spacings;
  bool layers = false;
  for (const Axis& axis : grid.axes) {
    cells.push_back(axis.total_cells());
    if (!axis.collapsed()) spacings.push_back(with_prefix(axis.spacing(), "m"));
    layers = layers || axis.total_cells() > std::max<Index>(axis.cells, 1);
  }
  if (std::equal(spacings.begin() + 1, spacings.end(), spacings.begin())) spacings.resize(1);

  std::string text = fmt::format("physics     {}, {}D, {} precision\n", name_of(scenario.physics),
                                 grid.dimensions(), name_of(scenario.precision));
  text += fmt::format("cells       {} = {}{}, spacing {}\n", fmt::join(cells, " x "),
                      count_text(grid.total_cells()), layers ? " with the absorbing layers" : "",
                      fmt::join(spacings, " x "));
  text += fmt::format("time step   {} ({:.3f} of the stability limit), {}, {} in all\n",
                      with_prefix(scenario.time_step, "s"),
                      scenario.time_step / plan.physics().stability_limit(), counted(scenario.steps, "step"),
                      with_prefix(scenario.time_step * static_cast<double>(scenario.steps), "s"));
  if (!scenario.sources.empty()) {
    const double wavelength = plan.physics().shortest_wavelength(scenario.band.high);
    text += fmt::format("resolution  {:.1f} cells per shortest wavelength ({} at {})\n",
                        wavelength / grid.coarsest_spacing(), with_prefix(wavelength, "m"),
                        with_prefix(scenario.band.high, "Hz"));
  }
  text +=
      fmt::format("ranks       {} ({})\n", decomposition.ranks(), fmt::join(decomposition.parts(), " x "));
  text += fmt::format("output      {} from {}\n", bytes_text(plan.output_bytes()),
                      counted(std::ssize(scenario.monitors), "monitor"));
  return text;
}

void print_warnings(LoadedConfig& config, const Communicator& world) {
  for (const std::string& warning : config.take_warnings()) {
    if (world.is_root()) fmt::print(stderr, "{}\n", warning);
  }
}

}  // namespace undula
