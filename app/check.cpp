#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/description.hpp"
#include "app/picture_folder.hpp"
#include "app/python.hpp"
#include "io/hdf5/views/model_preview.hpp"
#include "job/config_file.hpp"
#include "job/failure.hpp"
#include "job/observer.hpp"
#include "job/placement/parts.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/gradient/needs.hpp"
#include "solvers/gradient/store_plan.hpp"
#include "solvers/setup/description/description.hpp"

namespace undula {
namespace {

std::string describe_gradient(const Scenario& scenario, const Plan& plan, const Decomposition& cuts) {
  if (!scenario.gradient) return "";
  const HistoryNeed need = history_need(scenario, plan.physics(), cuts.owned(0));
  if (need.bytes_of_a_shot == 0) return "gradient    each shot is stepped twice\n";
  return fmt::format(
      "gradient    each shot is stepped {}, and its fields are kept every {} in about {} more per rank; "
      "where that does not fit, it is stepped {}\n",
      first_finds_its_length(scenario, plan.physics()) ? "three times" : "twice",
      need.stride == 1 ? "step" : counted(need.stride, "step"),
      bytes_text(need.bytes_of_a_shot + need.bytes_of_products),
      needs_spectra(plan.physics()) ? "twice more for each part that does" : "once more");
}

/// In the memory of the processor that computes.
double bytes_per_rank(const Plan& plan, const Decomposition& cuts, const Method& method, bool on_host) {
  // Ranks on the rim have the layers, and those just inside it the widest halos.
  const Index3& parts = cuts.parts();
  double most = 0;
  for_each_point({{-2, -2, -2}, {2, 2, 2}}, [&](const Index3& place) {
    const auto rank =
        static_cast<int>(modulo(place[0], parts[0]) +
                         parts[0] * (modulo(place[1], parts[1]) + parts[1] * modulo(place[2], parts[2])));
    const MemoryNeed need =
        plan.memory_of(deepened(cuts, plan.physics(), method), rank, kPackWidth, method.steps_in_pass);
    most = std::max(most, on_host ? need.in_host_memory(true) : need.on_device(method.in_place));
  });
  return most;
}

std::string describe_methods(const Scenario& scenario, const Plan& plan, const Decomposition& cuts) {
  const Method on_cpu = choose_method({}, plan.physics(), plan.passes(), cuts, true);
  const Method on_gpu = choose_method({}, plan.physics(), plan.passes(), cuts, false);
  std::string text =
      "passes      " + describe_passes(scenario, plan, on_cpu.steps_in_pass, on_cpu.limited_by);
  if (on_gpu.steps_in_pass < on_cpu.steps_in_pass)
    text += on_gpu.steps_in_pass == 1 ? "; on a GPU none do, since " + on_gpu.limited_by
                                      : fmt::format("; on a GPU up to {}", on_gpu.steps_in_pass);
  const std::string on_host = bytes_text(bytes_per_rank(plan, cuts, on_cpu, true));
  const std::string least = bytes_text(bytes_per_rank(plan, cuts, Method{}, true));
  text += fmt::format("\nmemory      {} per rank", on_host);
  if (!on_gpu.in_place)
    text += fmt::format(" on the CPU, {} at full speed on a GPU",
                        bytes_text(bytes_per_rank(plan, cuts, on_gpu, false)));
  return text +
         (least == on_host && on_gpu.in_place ? "" : fmt::format("; {} in place with single steps", least)) +
         "\n" + describe_gradient(scenario, plan, cuts);
}

int draw_model(const Scenario& scenario, const std::filesystem::path& folder) {
  WrittenFiles written = open_picture_folder(folder);
  write_model_preview(scenario, folder, written, true);
  return run_python("model", folder);
}

}  // namespace

int check_command(const CheckOptions& options, const Communicator& world) {
  ConfigText text = read_config(options.config.path, options.config.overrides, world);
  text.purpose = Purpose::check;
  LoadedConfig config(text, world);
  const Plan plan(config.scenario());
  const int unless_given = options.parts.empty() ? world.size() : ranks_in(options.parts);
  const int ranks = options.ranks > 0 ? options.ranks : unless_given;
  const Decomposition decomposition =
      decompose(config, plan, ranks_for_parts(config.scenario(), options.parts, ranks), options.parts);
  Observer().warn(world, config.take_warnings());
  int status = kFinished;
  on_root(world, [&] {
    fmt::print("{}{}", describe_job(config.scenario(), plan, decomposition),
               describe_methods(config.scenario(), plan, decomposition));
    if (!options.output.empty()) status = draw_model(config.scenario(), options.output);
  });
  return status;
}

}  // namespace undula
