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

/// Gives back, once a run has gone, what the back end has kept of its memory.
class SparesReleaser {
 public:
  explicit SparesReleaser(const std::optional<Processor>& processor) : processor_(processor) {}
  ~SparesReleaser() {
    if (processor_) processor_->backend->release_spares();
  }
  SparesReleaser(const SparesReleaser&) = delete;
  SparesReleaser& operator=(const SparesReleaser&) = delete;

 private:
  const std::optional<Processor>& processor_;
};

}  // namespace

struct Job::PausedRun {
  PausedRun(Job& job, const ConfigText& text) : config(text, job.world_, job.reuse()) {
    refuse_keys_that_need_a_folder(config);
    placed.emplace(config, job.processor(), job.options_, job.observer(), job.world_, job.reuse(), false);
  }

  LoadedConfig config;
  std::optional<PlacedJob> placed;
};

Job::Job(ConfigText config, JobOptions options, Observer* observer, Communicator world)
    : config_(std::move(config)),
      options_(std::move(options)),
      observer_(observer),
      world_(std::move(world)) {}

Summary Job::run(const Output& output, const Changes& changes) {
  const Stopwatch clock;
  const SparesReleaser releaser(processor_);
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

Summary Job::run(Sink& sink, const Changes& changes) { return run_and_pause(sink, changes, {}); }

Summary Job::run_and_pause(Sink& sink, const Changes& changes, const std::vector<std::string>& keys) {
  const Stopwatch clock;
  const SparesReleaser releaser(processor_);
  ConfigText text = begin_run(changes);
  text.varied_keys = keys;
  const auto run = std::make_shared<PausedRun>(*this, text);
  const Summary summary = judged(run_into_sink(*run->placed, sink, clock), run->config, Kept::nothing);
  if (summary.status == "finished" && !keys.empty()) paused_ = run;
  return summary;
}

std::optional<Gradient> Job::differentiate(const Changes& changes) {
  if (!paused_) throw std::logic_error("the job is not paused");
  processor().backend->attach_thread();
  const SparesReleaser releaser(processor_);
  // If the objective is refused, another can be tried.
  const LoadedConfig with_objective(with_changes(changes), world_, reuse());
  const std::shared_ptr<PausedRun> run = std::move(paused_);
  run->config.take_objective_of(with_objective);
  return catch_up_on_gradient(*run->placed);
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
  paused_.reset();
  reuse_.begin_run();
  return with_changes(changes);
}

ConfigText Job::with_changes(const Changes& changes) const {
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
