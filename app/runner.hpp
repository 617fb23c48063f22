#pragma once

#include <filesystem>

#include "app/processor.hpp"
#include "app/summary.hpp"
#include "io/config/loaded_config.hpp"
#include "solvers/core/stopwatch.hpp"

namespace undula {

struct RunSettings {
  std::filesystem::path output;
  bool overwrite = false;
  ProcessorOptions processor;
  int ranks_per_shot = 0;
  bool quiet = false;               ///< Print warnings only.
  double most_seconds = kInfinity;  ///< Of stepping; the run then counts as finished.
};

/// Takes a config to its results, for `run` and `bench` alike. Nothing is written before the job is
/// known to be sound and has been allocated. Set-up is counted from when `clock` started.
Summary run_job(LoadedConfig& config, const Processor& processor, const RunSettings& settings,
                const Stopwatch& clock, const Communicator& world);

}  // namespace undula
