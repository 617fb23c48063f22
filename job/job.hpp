#pragma once

#include "io/config/loaded_config.hpp"
#include "job/config_file.hpp"
#include "job/observer.hpp"
#include "job/options.hpp"
#include "job/placement/processor.hpp"
#include "job/summary.hpp"
#include "job/verdict.hpp"
#include "solvers/core/errors.hpp"

namespace undula {

/// A config and the processors that run it, which a program can hold and run again with changes. It places
/// the job on the ranks, takes it through its shots, and hands the records to a folder or to any sink.
///
/// A run redoes only what its changes call for: the painted medium, the modes, the points of the sources and
/// the timings of the kernels are kept from the run before.
///
/// All ranks of `world` make the same calls. A job that cannot be done throws InputError on all of them,
/// before anything is written. One that fails on the way, or whose spectra have not converged, throws
/// AgreedError.
class Job {
 public:
  /// The observer, if there is one, must outlive the job.
  explicit Job(ConfigText config, JobOptions options = {}, Observer* observer = nullptr,
               Communicator world = Communicator::alone());

  /// It may be changed between runs, as to give it other arrays.
  ConfigText& config() { return config_; }

  /// Throws what `undula check` would for a wrong config.
  void check();

  /// The modes of its waveguides, as `undula modes` lists them.
  std::vector<ModeTable> modes(const Changes& changes = {});

  /// Leaves in the folder what `undula run` does.
  Summary run(const Output& output, const Changes& changes = {});
  /// Writes no file, and so refuses the keys that ask for one.
  Summary run(Sink& sink, const Changes& changes = {});

  /// Runs the job, and then waits with the fields that a gradient by some keys needs, until any other call.
  /// That saves a run if the objective follows from the results. The job must not be moved meanwhile.
  Summary run_and_pause(Sink& sink, const Changes& changes, const std::vector<std::string>& keys);
  bool is_paused() const { return paused_ != nullptr; }
  /// Goes on from there. The changes are the same, but for a `gradient` by those keys with a `cotangent`. It
  /// returns none if it was stopped.
  std::optional<Gradient> differentiate(const Changes& changes);

  /// It is chosen when it is first needed, and kept for later runs.
  const Processor& processor();
  /// For jobs that take turns on one.
  void use(Processor processor) {
    paused_.reset();
    reuse_ = {};
    processor_ = std::move(processor);
  }

 private:
  struct PausedRun;

  ConfigText with_changes(const Changes& changes) const;
  Observer& observer() { return observer_ != nullptr ? *observer_ : plain_observer_; }
  /// Returns the config of the run.
  ConfigText begin_run(const Changes& changes);
  Reuse* reuse() { return options_.runs_once ? nullptr : &reuse_; }
  Summary judged(Summary summary, LoadedConfig& config, Kept kept);

  ConfigText config_;
  JobOptions options_;
  Observer* observer_;
  Observer plain_observer_;
  Communicator world_;
  std::optional<Processor> processor_;
  // These hold some of the processor's memory, and so go first.
  Reuse reuse_;
  std::shared_ptr<PausedRun> paused_;
};

}  // namespace undula
