#include <fmt/core.h>

#include "app/planning.hpp"
#include "app/runner.hpp"

namespace undula {

int run_command(const RunOptions& options, const Communicator& world) {
  const Stopwatch clock;
  LoadedConfig config(read_config(options.config, world), world);
  const Processor processor = choose_processor(options.processor, world);
  const std::filesystem::path output =
      options.output.empty() ? std::filesystem::path(options.config.path).replace_extension(".out")
                             : std::filesystem::path(options.output);
  const Summary summary =
      run_job(config, processor, {output, options.overwrite, options.processor, options.ranks_per_shot},
              clock, world);
  if (world.is_root()) {
    fmt::print("{}\nresults     {}; 'undula report' draws them\n", closing_line(summary), output.string());
  }
  return summary.status == "finished" ? kFinished : kFailed;
}

}  // namespace undula
