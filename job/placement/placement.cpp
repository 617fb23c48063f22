#include "job/placement/placement.hpp"

#include <fmt/format.h>

#include "job/placement/parts.hpp"
#include "solvers/backends/cpu/host_memory.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/gradient/needs.hpp"

namespace undula {
namespace {

constexpr double kForTheGpuRuntime = 128 << 20;

/// What some rank lacks, or nothing if the job fits. All ranks get the same answer.
std::string shortage_of(const MemoryNeed& need, bool in_place, const Processor& processor,
                        const Communicator& world) {
  const Backend& backend = *processor.backend;
  std::string shortage;
  const auto require = [&](double bytes, double free, const char* where) {
    if (bytes > free)
      shortage = fmt::format("the job needs {} of memory {}, but {} is free", bytes_text(bytes), where,
                             bytes_text(free));
  };
  // What an earlier run has left is either used again, or released first.
  const double held = backend.held_bytes();
  const double on_host = need.in_host_memory(backend.on_host()) - (backend.on_host() ? held : 0);
  if (backend.on_host()) require(on_host, free_address_bytes(), "under this process's ulimit");
  require(processor.node.sum(on_host), free_host_bytes(), world.size() > 1 ? "on one node" : "here");
  if (!backend.on_host())
    require(processor.sharers.sum(need.on_device(in_place) - held + kForTheGpuRuntime), backend.free_bytes(),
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

/// The fastest first, and the leanest last.
std::vector<Method> methods_to_try(const MethodRequest& request, const Plan& plan, const Decomposition& cuts,
                                   bool on_host, int tracks) {
  std::vector methods{choose_method(request, plan.physics(), plan.passes(), cuts, on_host)};
  const auto fall_back = [&](bool in_place) {
    Method& leaner = methods.emplace_back(methods.front());
    leaner.in_place = in_place;
    if (leaner.steps_in_pass > 1) leaner.limited_by = "more would not fit in memory";
    leaner.steps_in_pass = 1;
  };
  if (request.steps_in_pass > 1) return methods;
  if (methods.front().steps_in_pass > 1) fall_back(methods.front().in_place);
  if (!methods.front().in_place) fall_back(true);
  if (tracks == 1) return methods;
  Method abreast = methods.back();
  abreast.tracks = tracks;
  abreast.limited_by = fmt::format("{} shots are stepped abreast", tracks);
  methods.insert(methods.begin(), abreast);
  return methods;
}

/// How many of a survey's shots a GPU steps abreast, if each has it to itself; see Round.
int tracks_for(const LoadedConfig& config, const Plan& plan, const MethodRequest& request,
               const Processor& processor, const Communicator& world) {
  const Backend& backend = *processor.backend;
  constexpr double kCellsThatFillAGpu = 1 << 23;
  constexpr double kMostBytesHeld = 1 << 30;
  const Scenario& scenario = config.scenario();
  // A checkpoint holds one shot of each group, and a pipeline sees one.
  if (backend.on_host() || scenario.grid.dimensions() == 3 || scenario.precision != Precision::float32 ||
      request.steps_in_pass > 1 || config.checkpoint() || config.insitu())
    return 1;
  const auto shots = static_cast<double>(scenario.runs());
  const double most = std::min(
      {double{kMostTracks}, std::ceil(kCellsThatFillAGpu / static_cast<double>(scenario.grid.total_cells())),
       1 + kMostBytesHeld * shots / std::max(plan.output_bytes(), 1.0)});
  auto tracks = static_cast<Index>(most);
  if (scenario.gradient) {
    constexpr double kShareForHistories = 0.6;
    const HistoryNeed need = history_need(scenario, plan.physics(), scenario.grid.points());
    const double room = world.min(kShareForHistories * backend.free_bytes() / processor.sharers.size()) -
                        need.bytes_of_products;
    tracks = static_cast<Index>(std::clamp(room / need.bytes_of_a_shot, 1.0, most));
  }
  return static_cast<int>(even_part(divide_up(scenario.runs(), world.size()), tracks));
}

MemoryNeed on_tracks(MemoryNeed need, int tracks, double bytes_of_a_shot) {
  need.state *= tracks;
  need.other = tracks * need.other + (tracks - 1) * bytes_of_a_shot;
  need.on_host *= tracks;
  return need;
}

std::filesystem::path tuning_cache() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "undula"}, {"HOME", ".cache/undula"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && folder[0] == '/') return std::filesystem::path(folder) / below;
  }
  return {};
}

}  // namespace

Placement place_job(LoadedConfig& config, const Plan& plan, const Processor& processor,
                    const ProcessorOptions& options, int ranks_per_shot, bool may_write,
                    const Communicator& world) {
  const Scenario& scenario = config.scenario();
  const Backend& backend = *processor.backend;
  std::string shortage;
  if (ranks_per_shot == 0 && !options.parts.empty())
    ranks_per_shot = ranks_for_parts(scenario, options.parts, world.size());
  for (const int size : group_sizes(scenario, ranks_per_shot, world.size())) {
    const Decomposition cuts = decompose(config, plan, size, options.parts);
    const int tracks = size == 1 ? tracks_for(config, plan, options.method, processor, world) : 1;
    for (Method& method : methods_to_try(options.method, plan, cuts, backend.on_host(), tracks)) {
      const Decomposition decomposition = deepened(cuts, plan.physics(), method);
      const MemoryNeed need =
          plan.memory_of(decomposition, world.rank() % size, backend.granule(), method.steps_in_pass);
      shortage = shortage_of(
          on_tracks(need, method.tracks, plan.output_bytes() / static_cast<double>(scenario.runs())),
          method.in_place, processor, world);
      method.halo_route = processor.halo_route;
      method.own_halos_travel = method.own_halos_travel || options.halos != "auto";
      if (may_write) method.tuning_cache = tuning_cache();
      if (shortage.empty()) return {world.split(world.rank() / size), decomposition, method};
    }
  }
  config.refuse(config.root()["grid"]["spacing"],
                fmt::format("{}; {}use a coarser spacing, a smaller grid or snapshots{}, or more {}",
                            shortage, options.method.steps_in_pass > 1 ? "leave out --steps-per-pass, " : "",
                            scenario.precision == Precision::float64 ? ", single precision" : "",
                            backend.on_host() ? "nodes" : "GPUs (or --backend cpu)"));
}

}  // namespace undula
