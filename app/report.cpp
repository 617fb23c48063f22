#include "app/commands.hpp"
#include "app/python.hpp"

namespace undula {

int report_command(const std::string& folder, const Communicator& world) {
  int status = kFinished;
  world.agree([&] {
    if (world.is_root()) status = run_python("report", folder);
  });
  return status;
}

}  // namespace undula
