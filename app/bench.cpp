#include <cstdlib>
#include <random>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/bench_configs.hpp"
#include "app/planning.hpp"
#include "app/runner.hpp"
#include "io/formats/text_file.hpp"
#include "solvers/backends/buffer.hpp"
#include "solvers/backends/cpu/host_memory.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/text.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

/// Bytes read plus bytes written each second, with all ranks copying at once; the best of a few.
double copy_bandwidth(const Processor& processor, const Communicator& world) {
  constexpr int kTries = 5;
  Backend& backend = *processor.backend;
  // Far more than any cache holds.
  const Index bytes = (Index{512} << 20) / processor.sharers.size();
  const int copies = backend.on_host() ? 2 : 50;
  const Buffer<char> from(backend, bytes);
  const Buffer<char> to(backend, bytes);
  backend.zero(from.data(), bytes);
  backend.zero(to.data(), bytes);
  double best = kInfinity;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    backend.synchronize();
    world.barrier();
    const Stopwatch clock;
    for (int n = 0; n < copies; ++n) backend.copy(to.data(), from.data(), bytes);
    backend.synchronize();
    best = std::min(best, world.max(clock.seconds()));
  }
  return world.sum(2.0 * static_cast<double>(bytes) * copies) / best;
}

/// A folder that all ranks see, and that goes away again.
class ScratchFolder {
 public:
  ScratchFolder(const Processor& processor, const Communicator& world) : owner_(world.is_root()) {
    std::string name;
    world.agree([&] {
      name = (processor.node.size() == world.size() ? fs::temp_directory_path() : fs::current_path()) /
             "undula-bench-XXXXXX";
      if (owner_ && mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    });
    path = world.broadcast(name);
  }
  ~ScratchFolder() {
    std::error_code ignored;
    if (owner_) fs::remove_all(path, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  fs::path path;

 private:
  bool owner_;
};

/// The earth of the seismic jobs: faster with depth, and uneven by 5%, so that no two points are alike.
void write_models(const fs::path& folder) {
  constexpr int kSamples = 33;
  std::mt19937 random(0);
  std::array<std::vector<float>, 3> models;
  for (int n = 0; n < kSamples * kSamples * kSamples; ++n) {
    const int plane = n / (kSamples * kSamples);
    const double vp =
        (1800 + 2500.0 * plane / (kSamples - 1)) * std::uniform_real_distribution(0.95, 1.05)(random);
    models[0].push_back(static_cast<float>(vp));
    models[1].push_back(static_cast<float>(vp / 1.8));
    models[2].push_back(static_cast<float>(310 * std::pow(vp, 0.25)));
  }
  for (const auto& [name, values] :
       {std::pair{"vp.raw", models[0]}, {"vs.raw", models[1]}, {"density.raw", models[2]}}) {
    write_text_file(folder / name,
                    {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  }
}

std::vector<BenchConfig> configs_named(const std::string& name) {
  if (name.empty()) return {kBenchConfigs.begin(), kBenchConfigs.end()};
  std::vector<std::string> names;
  for (const BenchConfig& config : kBenchConfigs) {
    if (name == config.name) return {config};
    names.emplace_back(config.name);
  }
  throw InputError(fmt::format("undula bench: there is no job '{}'; {}", name, suggestion(name, names)));
}

}  // namespace

int bench_command(const BenchOptions& options, const Communicator& world) {
  const std::vector<BenchConfig> configs = configs_named(options.name);
  const bool talk = world.is_root() && !options.json;
  nlohmann::ordered_json results = nlohmann::ordered_json::array();
  for (const BenchConfig& bench : configs) {
    const Stopwatch clock;
    const Processor processor = choose_processor(options.processor, world);
    const ScratchFolder folder(processor, world);
    world.agree([&] {
      if (world.is_root()) write_models(folder.path);
    });
    LoadedConfig config({folder.path / fmt::format("{}.yaml", bench.name), bench.text, options.overrides},
                        world);
    reset_peak_host_bytes();
    const Summary summary = run_job(
        config, processor, {folder.path, false, options.processor, 0, true, options.seconds}, clock, world);
    if (summary.status != "finished") return kFailed;

    const double bandwidth = copy_bandwidth(processor, world);
    const double share = summary.cells_per_second() * summary.bytes_moved_per_cell / bandwidth;
    const double held = summary.peak_bytes_per_rank * summary.ranks / static_cast<double>(summary.cells);
    nlohmann::ordered_json& result = results.emplace_back(nlohmann::ordered_json{{"name", bench.name}});
    result.update(nlohmann::ordered_json::parse(to_json(summary)));
    result.update({{"bytes_held_per_cell", held},
                   {"bytes_moved_per_cell", summary.bytes_moved_per_cell},
                   {"copy_bytes_per_second", bandwidth},
                   {"share_of_copy_bandwidth", share}});
    if (!talk) continue;
    fmt::print("{}: {} cells on {} of {}{}, {} a pass\n", bench.name, count_text(summary.cells),
               counted(summary.ranks, "rank"), processor.description(),
               summary.in_place && !processor.backend->on_host() ? ", in place" : "",
               counted(summary.steps_per_pass, "step"));
    fmt::print("  {} over {}; set-up {}; {:.1f} bytes held a cell\n",
               with_prefix(summary.cells_per_second(), "cell/s"), counted(summary.steps, "step"),
               duration_text(summary.setup_seconds), held);
    fmt::print("  copy bandwidth {}; {:.0f}% of it reached, at {:.1f} bytes moved a cell and step\n",
               with_prefix(bandwidth, "B/s"), 100 * share, summary.bytes_moved_per_cell);
  }
  if (world.is_root() && options.json) fmt::print("{}\n", results.dump(2));
  return kFinished;
}

}  // namespace undula
