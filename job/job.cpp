#include "job/job.hpp"

#include "job/folder/folder_run.hpp"
#include "job/stepping/sink_run.hpp"
#include "job/verdict.hpp"

namespace undula {
namespace {

/// A script that runs on every rank may start a job on each; they would then wait for each other for ever.
void require_one_job(const ConfigText& config, const Output& output, const Communicator& world) {
  const std::string mine = config.path.string() + '\n' + output.folder.string();
  if (world.max(world.broadcast(mine) != mine ? 1 : 0) == 0) return;
  throw InputError(
      "undula run: the ranks were given different configs or folders, but together they run one job; give "
      "each job a launcher of its own");
}

}  // namespace

Job::Job(ConfigText config, JobOptions options, Observer* observer, Communicator world)
    : config_(std::move(config)),
      options_(std::move(options)),
      observer_(observer),
      world_(std::move(world)) {}

Summary Job::run(const Output& output, const Changes& changes) {
  const Stopwatch clock;
  require_one_job(config_, output, world_);
  ResultsFolder folder(output.folder);
  ConfigText text = begin_run(changes);
  std::optional<EarlierRun> earlier;
  if (output.resume) earlier.emplace(folder, observer(), world_).hand_down(text);
  LoadedConfig config(text, world_, reuse());
  if (config.insitu() && !options_.may_load_paraview)
    config.refuse(config.root()["insitu"],
                  "insitu: ParaView cannot be loaded into this process; use undula.run, or the program");
  const Processor& chosen = processor();
  if (earlier && earlier->has_finished(config)) {
    earlier->tidy();
    warn_of_an_early_end(config, earlier->endings());
    observer().warn(world_, config.take_warnings());
    Summary summary{"finished", name_of(chosen.backend->kind()), chosen.backend->description()};
    summary.finished_before = true;
    summary.endings = earlier->endings();
    summary.warnings = observer().take_warnings();
    return judged(summary, config, earlier->has_checkpoints() ? Kept::checkpoint : Kept::results);
  }
  const FolderUse use{earlier ? earlier->folder_existed() : output.overwrite,
                      earlier ? earlier->checkpoint_for(config) : std::nullopt};
  PlacedJob placed(config, chosen, options_, observer(), world_, reuse(), true);
  const Summary summary = run_into_folder(placed, folder, use, clock);
  return judged(summary, config, summary.checkpoints > 0 ? Kept::checkpoint : Kept::results);
}

Summary Job::run(Sink& sink, const Changes& changes) {
  const Stopwatch clock;
  LoadedConfig config(begin_run(changes), world_, reuse());
  refuse_keys_that_need_a_folder(config);
  PlacedJob placed(config, processor(), options_, observer(), world_, reuse(), false);
  return judged(run_into_sink(placed, sink, clock), config, Kept::nothing);
}

const Processor& Job::processor() {
  return processor_ ? *processor_
                    : processor_.emplace(choose_processor(options_.processor, observer(), world_));
}

void Job::check() {
  ConfigText text = begin_run({});
  text.purpose = Purpose::check;
  const LoadedConfig config(text, world_, reuse());
}

std::vector<ModeTable> Job::modes(const Changes& changes) {
  ConfigText text = begin_run(changes);
  text.purpose = Purpose::modes;
  LoadedConfig config(text, world_, reuse());
  observer().warn(world_, config.take_warnings());
  return config.modes();
}

ConfigText Job::begin_run(const Changes& changes) {
  if (processor_) processor_->backend->attach_thread();
  // A run that failed has left its warnings.
  observer().take_warnings();
  reuse_.begin_run();
  ConfigText text = config_;
  text.overrides.insert(text.overrides.end(), changes.begin(), changes.end());
  return text;
}

Summary Job::judged(Summary summary, LoadedConfig& config, Kept kept) {
  reuse_.end_run();
  if (world_.is_root()) observer().ended(summary);
  if (summary.status == "finished" && !options_.benchmark_seconds)
    require_convergence(config, summary.endings, kept);
  return summary;
}

}  // namespace undula
