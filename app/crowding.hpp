#pragma once

#include "app/processor.hpp"

namespace undula {

/// Warns, once, if ranks share a GPU or threads share a core anywhere: both are mostly a launcher's mistake.
void warn_of_crowding(const Processor& processor, const Communicator& world);

}  // namespace undula
