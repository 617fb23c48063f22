#pragma once

#include "job/placement/placement.hpp"
#include "job/stepping/gradient_sum.hpp"
#include "job/stepping/keeper.hpp"
#include "job/summary.hpp"
#include "solvers/engine/round.hpp"

namespace undula {

/// A job for the length of one run: where it goes on the ranks, and then its simulation there.
class PlacedJob {
 public:
  /// Allocates nothing. Throws InputError if the job does not fit. See Context::reuse and place_job().
  PlacedJob(LoadedConfig& loaded, const Processor& chosen, const JobOptions& wanted, Observer& follower,
            const Communicator& ranks, Reuse* reuse, bool may_write);
  PlacedJob(const PlacedJob&) = delete;
  PlacedJob& operator=(const PlacedJob&) = delete;

  /// Tells the observer of the placement, and of the warnings so far.
  void announce_placement();
  /// Paints the medium, allocates the fields, and begins the shots that follow the finished ones.
  void set_up(Keeper& keeper, Index finished);
  /// The same for the set-up, once any checkpoint has been loaded.
  void announce_set_up();
  void pass_on_warnings() { observer.warn(world, config.take_warnings()); }

  /// What is known before the first step.
  Summary first_summary() const;

  Round& round() const { return *round_; }
  Simulation& simulation() const { return round_->lead(); }
  /// Null unless the job has one.
  GradientSum* gradient() const { return gradient_.get(); }
  /// Before this run.
  Index finished_shots() const { return finished_shots_; }
  /// The groups of ranks, which take shots side by side.
  int groups() const { return world.size() / placement.group.size(); }
  /// This rank's first shot in the round that follows so many finished ones. It may lie past the last.
  Index shot_after(Index finished) const { return finished + world.rank() / placement.group.size(); }

  LoadedConfig& config;
  const Scenario& scenario;
  const Processor& processor;
  const JobOptions& options;
  Observer& observer;
  const Communicator& world;
  const Plan plan;
  const Placement placement;
  const Context context;

 private:
  void warn_of_idle_sources();

  bool may_write_;
  std::unique_ptr<Round> round_;
  std::unique_ptr<GradientSum> gradient_;
  Index finished_shots_ = 0;
};

}  // namespace undula
