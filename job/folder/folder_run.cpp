#include "job/folder/folder_run.hpp"

#include <fmt/format.h>

#include "io/checkpoint/checkpoint_store.hpp"
#include "io/formats/text/text_file.hpp"
#include "io/hdf5/gradient_group.hpp"
#include "io/hdf5/views/model_preview.hpp"
#include "io/hdf5/views/sidecars.hpp"
#include "io/segy/gathers.hpp"
#include "job/failure.hpp"
#include "job/folder/closing.hpp"
#include "job/folder/earlier_files.hpp"
#include "solvers/core/text/figures.hpp"

namespace undula {
namespace {

void check_folder(LoadedConfig& config, const Plan& plan, const ResultsFolder& folder, const FolderUse& use) {
  folder.check(use.overwrite);
  // At the end the values are copied from the parts to results.h5.
  if (use.resume_from || 2 * plan.output_bytes() <= folder.free_bytes()) return;
  config.root()["monitors"].warn(
      fmt::format("the results will take {}, and twice that as the run ends, but the disk has {} free; "
                  "record less, or less often",
                  bytes_text(plan.output_bytes()), bytes_text(folder.free_bytes())));
}

/// Before anything is removed, and before the hours of stepping.
void require_free_names(const ResultsFolder& folder, const ResultsIndex& index,
                        const insitu::Viewer* viewer) {
  const std::vector<std::string> always{
      ResultsFolder::kIndex, ResultsFolder::kSummary, ResultsFolder::kResolvedConfig,
      kPreviewFiles[0],      kPreviewFiles[1],        ResultsFolder::part_name(folder.unused_part_number())};
  for (const auto& names :
       {always, gather_names(index), network_names(index.scenario), sidecar_names(index)}) {
    for (const std::string& name : names) folder.written().require_free(name);
  }
  if (viewer != nullptr) viewer->files().require_free();
}

/// Makes the folder ready for the first commit.
void prepare(ResultsFolder& folder, const FolderUse& use, const PlacedJob& job, const FolderKeeper& keeper) {
  const LoadedConfig& config = job.config;
  folder.claim();
  folder.check(use.overwrite);
  record_earlier_files(folder.path(), folder.written());
  require_free_names(folder, keeper.writer.index(), keeper.viewer.get());
  if (use.resume_from) {
    // Any that is newer was found damaged.
    std::vector<std::filesystem::path> kept = list_checkpoints(folder.checkpoints());
    std::erase_if(kept, [&](const auto& checkpoint) { return checkpoint > use.resume_from->path; });
    keep_checkpoints(folder.checkpoints(), kept);
  } else {
    folder.clear();
  }
  folder.write(ResultsFolder::kResolvedConfig,
               [&](const auto& path) { write_text_file(path, config.resolved_in(folder.path())); });
  if (!job.options.benchmark_seconds) write_model_preview(config.scenario(), folder.path(), folder.written());
}

}  // namespace

Summary run_into_folder(PlacedJob& job, ResultsFolder& folder, const FolderUse& use, const Stopwatch& clock) {
  const std::optional<Checkpoint>& from = use.resume_from;
  on_root(job.world, [&] { check_folder(job.config, job.plan, folder, use); });
  job.announce_placement();
  FolderKeeper keeper(job, folder);
  job.set_up(keeper, from ? from->manifest.finished_shots : 0);
  keeper.checkpointer.guess_seconds();
  ResultsContents earlier = from ? keeper.checkpointer.load(*from) : ResultsContents{};
  if (job.gradient() != nullptr && job.finished_shots() > 0) {
    Gradient& earlier_shots = job.gradient()->make_room_for_earlier();
    job.world.agree([&] { add_stored_gradient(folder.index(), earlier_shots); });
    keeper.take_gradient(earlier_shots);
  }
  job.announce_set_up();

  on_root(job.world, [&] { prepare(folder, use, job, keeper); });
  keeper.writer.start(std::move(earlier));
  on_root(job.world, [&] {
    if (from) folder.remove_products();
  });
  keeper.checkpointer.tidy();

  Summary summary = job.first_summary();
  summary.resumed_from_step = from ? from->manifest.step : 0;
  summary.setup_seconds = job.world.max(clock.seconds());
  step_and_close(job, keeper, from ? from->manifest.endings : Endings{}, summary);
  return summary;
}

}  // namespace undula
