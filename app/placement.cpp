#include "app/placement.hpp"

#include <fmt/core.h>

#include "app/planning.hpp"
#include "solvers/backends/cpu/host_memory.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/text.hpp"
#include "solvers/engine/simulation.hpp"

namespace undula {
namespace {

constexpr double kForTheGpuRuntime = 128 << 20;

/// What some rank lacks, or nothing if the job fits in place. All ranks get the same answer.
std::string shortage_of(const MemoryNeed& need, const Processor& processor, const Communicator& world) {
  const Backend& backend = *processor.backend;
  std::string shortage;
  const auto require = [&](double bytes, double free, const char* where) {
    if (bytes > free)
      shortage = fmt::format("the job needs {} of memory {}, but {} is free", bytes_text(bytes), where,
                             bytes_text(free));
  };
  const double on_host = need.in_host_memory(backend.on_host());
  if (backend.on_host()) require(on_host, free_address_bytes(), "under this process's ulimit");
  require(processor.node.sum(on_host), free_host_bytes(), world.size() > 1 ? "on one node" : "here");
  if (!backend.on_host())
    require(processor.sharers.sum(need.on_device(true) + kForTheGpuRuntime), backend.free_bytes(),
            "on one GPU");
  const auto first = static_cast<int>(world.min(shortage.empty() ? world.size() : world.rank()));
  return first < world.size() ? world.broadcast(shortage, first) : "";
}

/// The sizes of group to try, in turn.
std::vector<int> group_sizes(const Scenario& scenario, int wanted, int ranks) {
  const auto possible = [&](int size) { return ranks % size == 0 && ranks / size <= scenario.runs(); };
  if (wanted > 0 && !possible(wanted)) {
    throw InputError(fmt::format(
        "--ranks-per-shot {}: it must divide the {} into no more groups than there are shots ({})", wanted,
        counted(ranks, "rank"), scenario.runs()));
  }
  std::vector<int> sizes;
  for (int size = 1; size <= ranks; ++size) {
    if (wanted > 0 ? size == wanted : possible(size)) sizes.push_back(size);
  }
  return sizes;
}

}  // namespace

Placement place_job(LoadedConfig& config, const Plan& plan, const Processor& processor, bool in_place_wanted,
                    int ranks_per_shot, const Communicator& world) {
  const Scenario& scenario = config.scenario();
  const Backend& backend = *processor.backend;
  std::string shortage;
  for (const int size : group_sizes(scenario, ranks_per_shot, world.size())) {
    const Decomposition decomposition = decompose(config, plan, size);
    const MemoryNeed need = plan.memory_of(decomposition, world.rank() % size, backend.granule());
    shortage = shortage_of(need, processor, world);
    if (!shortage.empty()) continue;
    bool in_place = in_place_wanted || !holds_two_copies(plan.physics(), backend.on_host());
    if (!in_place)
      in_place = world.min(backend.free_bytes() -
                           processor.sharers.sum(need.on_device(false) + kForTheGpuRuntime)) < 0;
    return {world.split(world.rank() / size), decomposition, in_place};
  }
  config.refuse(config.root()["grid"]["spacing"],
                fmt::format("{}; use a coarser spacing, a smaller grid or snapshots{}, or more {}", shortage,
                            scenario.precision == Precision::float64 ? ", single precision" : "",
                            backend.on_host() ? "nodes" : "GPUs (or --backend cpu)"));
}

}  // namespace undula
