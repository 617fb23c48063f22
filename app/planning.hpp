#pragma once

#include <memory>

#include "app/commands.hpp"
#include "app/processor.hpp"
#include "io/config/loaded_config.hpp"
#include "solvers/engine/plan.hpp"

// The steps from a config's path to a job that is known to fit, shared by the commands.
namespace undula {

/// One rank reads the file for all.
ConfigText read_config(const ConfigOptions& options, const Communicator& world);

/// Throws InputError on all ranks.
std::unique_ptr<LoadedConfig> load_config(const ConfigText& text, const Communicator& world);

/// Refuses a number of ranks that the grid cannot hold, naming some that it can.
Decomposition decompose(LoadedConfig& config, const Plan& plan, int ranks);

/// Whether the job must be stepped in place. Refuses one that does not fit even so.
bool fit_in_memory(LoadedConfig& config, const MemoryNeed& need, const Processor& processor,
                   bool in_place_wanted, const Communicator& world);

/// The lines on cells, time, resolution, ranks and output that `run` and `check` both print.
std::string describe_job(const Scenario& scenario, const Plan& plan, const Decomposition& decomposition);

void print_warnings(LoadedConfig& config, const Communicator& world);

}  // namespace undula
