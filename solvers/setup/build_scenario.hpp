#pragma once

#include <map>

#include "solvers/core/reuse.hpp"
#include "solvers/core/scenario/mode_table.hpp"
#include "solvers/parallel/communicator.hpp"
#include "solvers/setup/cursor.hpp"
#include "solvers/setup/files.hpp"
#include "solvers/setup/purpose.hpp"

namespace undula {

/// What a resumed run keeps from its start, so that it goes on as it began.
struct FirstRun {
  Index steps = 0;  ///< Defaults keep to these if the run is made longer.
  double time_step = 0;
  int numerics_version = kNumericsVersion;
};

struct BuiltScenario {
  Scenario scenario;
  std::vector<std::size_t> entry_of_source;  ///< Which of the description's sources each one comes from.
  std::map<std::string, std::uint32_t> checksums;  ///< By path, of what was read from each file.
  Index first_steps = 0;                           ///< What FirstRun::steps is for a later run.
  std::vector<ModeTable> modes;                    ///< Only for Purpose::modes.
};

/// Checks the keys of a description against each other, reads its files, and works out all that follows from
/// them. Defaults that depend on other keys are written back. All ranks call it together, and all throw
/// InputError with every mistake that the origin has been told of.
BuiltScenario build_scenario(Description& description, Origin& origin, const Files& files, Reuse& reuse,
                             const Communicator& communicator = Communicator::alone(),
                             const FirstRun& first = {}, Purpose purpose = Purpose::run);

}  // namespace undula
