#pragma once

#include <map>

#include "solvers/core/reuse.hpp"
#include "solvers/parallel/communicator.hpp"
#include "solvers/setup/cursor.hpp"
#include "solvers/setup/files.hpp"
#include "solvers/setup/purpose.hpp"

namespace undula {

/// A scenario while it is being built, and how much of it is known so far. A check whose inputs have mistakes
/// of their own is passed over, and every other one is made, so one run reports all that can be known.
struct Draft {
  Description& description;  ///< Defaults that depend on other keys are written back.
  Cursor root;
  const Files& files;
  const Communicator& communicator;  ///< Its ranks share the work of checking model files.
  Reuse& reuse;
  Scenario& scenario;
  std::map<std::string, std::uint32_t>& checksums;  ///< Of the files that are read, by path.
  std::vector<std::size_t>& entry_of_source;        ///< A table or an array makes many sources of one entry.

  Purpose purpose = Purpose::run;

  bool extent_known = false;
  bool grid_known = false;
  bool materials_known = false;
  bool ports_known = false;
  bool sources_known = false;
  bool time_known = false;

  /// Whether all that a wave or a mode depends on is there.
  bool medium_known() const { return grid_known && materials_known && time_known; }
};

}  // namespace undula
