#pragma once

#include "solvers/parallel/communicator.hpp"

namespace undula {

/// Parses the arguments and runs the command that they name. Returns the exit status, or throws.
int dispatch(int count, const char* const* arguments, const Communicator& world);

}  // namespace undula
