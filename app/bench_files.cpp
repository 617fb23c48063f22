#include "app/bench_files.hpp"

#include <cstdlib>
#include <map>
#include <random>

#include <fmt/format.h>

#include "app/stop_request.hpp"
#include "io/formats/text/text_file.hpp"
#include "solvers/backends/buffer.hpp"
#include "solvers/backends/cpu/host_memory.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

/// The earth of the seismic jobs: faster with depth, and uneven by 5%, so that no two points are alike.
void write_models(const fs::path& folder) {
  constexpr int kSamples = 33;
  std::mt19937 random(0);
  std::map<std::string, std::vector<float>> models;
  for (int n = 0; n < kSamples * kSamples * kSamples; ++n) {
    const int plane = n / (kSamples * kSamples);
    const double vp =
        (1800 + 2500.0 * plane / (kSamples - 1)) * std::uniform_real_distribution(0.95, 1.05)(random);
    for (const auto& [name, value] : {std::pair{"vp", vp},
                                      {"vs", vp / 1.8},
                                      {"density", 310 * std::pow(vp, 0.25)},
                                      {"epsilon", 5e-5 * vp},
                                      {"delta", 2e-5 * vp},
                                      {"tilt", vp / 100}})
      models[name].push_back(static_cast<float>(value));
    if (n / kSamples % kSamples == 0) models["section"].push_back(static_cast<float>(vp));
  }
  for (const auto& [name, values] : models) {
    write_text_file(folder / (name + ".raw"),
                    {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  }
}

}  // namespace

double copy_bandwidth(const Processor& processor, const Communicator& world) {
  constexpr int kTries = 5;
  Backend& backend = *processor.backend;
  // Far more than any cache holds.
  const Index bytes = (Index{512} << 20) / processor.sharers.size();
  const int copies = backend.on_host() ? 2 : 50;
  const auto from = Buffer<char>::zeros(backend, bytes);
  const auto to = Buffer<char>::zeros(backend, bytes);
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

BenchFiles::BenchFiles(const BenchConfig& bench, std::vector<std::string> overrides,
                       const Communicator& world)
    : bench_(bench), overrides_(read_changes(std::move(overrides), world)), owner_(world.is_root()) {
  const bool on_one_node = world.on_this_node().size() == world.size();
  std::string name;
  world.agree([&] {
    name = (on_one_node ? fs::temp_directory_path() : fs::current_path()) / "undula-bench-XXXXXX";
    if (!owner_) return;
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    write_models(name);
  });
  folder_ = world.broadcast(name);
}

BenchFiles::~BenchFiles() {
  std::error_code ignored;
  if (owner_) fs::remove_all(folder_, ignored);
}

ConfigText BenchFiles::config() const {
  return {folder_ / fmt::format("{}.yaml", bench_.name), bench_.text, overrides_};
}

Summary BenchFiles::run(Job& job, const Changes& changes) const {
  reset_peak_host_bytes();
  catch_stop_signals();
  return job.run({folder_ / "out", true}, changes);
}

}  // namespace undula
