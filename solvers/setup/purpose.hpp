#pragma once

namespace undula {

/// What a scenario is built for.
enum class Purpose {
  run,
  check,  ///< No mode is solved for, so the scenario cannot be run.
  modes,  ///< It has only its grid and its medium, whose modes are listed.
};

}  // namespace undula
