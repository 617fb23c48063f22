#include "io/config/schema.hpp"

#include <cstdio>

#include "app/commands.hpp"

namespace undula {

int schema_command(bool markdown, const Communicator& world) {
  if (world.is_root()) std::fputs((markdown ? reference_page() : json_schema()).c_str(), stdout);
  return kFinished;
}

}  // namespace undula
