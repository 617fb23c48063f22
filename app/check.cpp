#include <fmt/core.h>

#include "app/planning.hpp"
#include "app/python.hpp"
#include "io/config/config.hpp"
#include "io/hdf5/model_preview.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/text.hpp"
#include "solvers/engine/simulation.hpp"

namespace undula {
namespace {

std::string describe_memory(const Plan& plan, const Decomposition& decomposition) {
  // Ranks on the rim have the layers, and those just inside it the widest halos.
  const Index3& parts = decomposition.parts();
  double on_cpu = 0;
  double two_copies = 0;
  for_each_point({{-2, -2, -2}, {2, 2, 2}}, [&](const Index3& place) {
    const auto rank =
        static_cast<int>(modulo(place[0], parts[0]) +
                         parts[0] * (modulo(place[1], parts[1]) + parts[1] * modulo(place[2], parts[2])));
    const MemoryNeed need = plan.memory_of(decomposition, rank, kPackWidth);
    on_cpu = std::max(on_cpu, need.in_host_memory(true));
    two_copies = std::max(two_copies, need.on_device(false));
  });
  if (!holds_two_copies(plan.physics(), false))
    return fmt::format("memory      {} per rank\n", bytes_text(on_cpu));
  return fmt::format("memory      {} per rank in place (the CPU, or a full GPU), {} at full speed on a GPU\n",
                     bytes_text(on_cpu), bytes_text(two_copies));
}

int draw_model(const Scenario& scenario, const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw InputError(fmt::format("{}: cannot be made: {}; choose another folder with -o", folder.string(),
                                 error.message()));
  write_model_preview(scenario, name_of(scenario.physics), folder / "preview.h5");
  return run_python("model", folder);
}

}  // namespace

int check_command(const CheckOptions& options, const Communicator& world) {
  LoadedConfig config(read_config(options.config, world), world);
  const Plan plan(config.scenario());
  const Decomposition decomposition =
      decompose(config, plan, options.ranks > 0 ? options.ranks : world.size());
  print_warnings(config, world);
  int status = kFinished;
  world.agree([&] {
    if (!world.is_root()) return;
    fmt::print("{}{}", describe_job(config.scenario(), plan, decomposition),
               describe_memory(plan, decomposition));
    if (!options.output.empty()) status = draw_model(config.scenario(), options.output);
  });
  return status;
}

}  // namespace undula
