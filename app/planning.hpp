#pragma once

#include "app/commands.hpp"
#include "io/config/loaded_config.hpp"
#include "solvers/engine/plan.hpp"

// The steps from a config's path to a plan, shared by the commands.
namespace undula {

/// Turns each KEY=@FILE into KEY=TEXT.
std::vector<std::string> read_overrides(std::vector<std::string> overrides, const Communicator& world);
/// One rank reads the file for all.
ConfigText read_config(const ConfigOptions& options, const Communicator& world);

/// How many ranks the value of --parts is for.
int ranks_in(const std::vector<Index>& parts);
/// The parts are those of one shot. This is the size of its group, or all the ranks if they make no such
/// groups.
int ranks_for_parts(const Scenario& scenario, const std::vector<Index>& parts, int ranks);

/// Cuts the grid into `parts`, or as it likes if there are none. Refuses cuts that the grid cannot hold,
/// naming a number of ranks that it can.
Decomposition decompose(LoadedConfig& config, const Plan& plan, int ranks, const std::vector<Index>& parts);

/// The lines on cells, time, resolution, ranks and output that `run` and `check` both print.
std::string describe_job(const Scenario& scenario, const Plan& plan, const Decomposition& decomposition);

/// Which cells take several steps in a pass over memory, or why none do.
std::string describe_passes(const Scenario& scenario, const Plan& plan, int steps,
                            const std::string& limited_by);

void print_warnings(LoadedConfig& config, const Communicator& world);

}  // namespace undula
