#pragma once

#include "job/stepping/placed_job.hpp"

namespace undula {

/// Takes a simulation through its shots, a Round for each group at a time. It commits, checkpoints and stops
/// when that is due.
class Stepper {
 public:
  /// The job has been set up. `earlier` are the endings of the shots that were finished before.
  Stepper(const PlacedJob& job, Keeper& keeper, const Endings& earlier);

  /// Returns none if it got to the end.
  StopCause run();
  /// If a gradient has no objective yet, run() leaves the adjoints out. Once it has, another stepper takes
  /// them with this. Only the last round is still at hand, so the others are stepped again.
  StopCause catch_up();
  /// After either, if the job has a gradient and its objective.
  std::optional<Gradient> take_gradient() { return std::move(gradient_); }

  /// In a job with a gradient, only those that it has been worked out for.
  Index finished_shots() const { return differentiates_ ? shots_in_gradient_ : finished_shots_; }
  /// Of all groups, so every rank must call it.
  Endings endings() const;
  /// Adds what was done, and what that took. Every rank must call it.
  void account(Summary& summary, const TimeSheet& stepping, double insitu_seconds) const;

 private:
  /// What the ranks agree on after a batch.
  struct Standing {
    double seconds = 0;
    Index step = 0;  ///< The least of any group; one whose shot has ended counts as at the last.
    StopCause stop = StopCause::none;
  };

  /// Steps in batches of a fraction of a second. Only between them does the host wait for the device, and
  /// do all ranks compare clocks and failures.
  StopCause step_through();
  Standing take_batch(Index until);
  Standing agree() const;
  /// Does nothing in a group that has no shot in this round.
  void in_busy_groups(const std::function<void()>& work) const;
  Index shot() const { return job_.shot_after(finished_shots_); }
  bool is_last_round() const { return finished_shots_ + shots_in_round_ >= end_; }
  void begin_round();
  /// Of all groups, with the shots that have just ended.
  Endings endings_with_shortfall() const;
  /// In each shot; none if the job has no duration.
  Index fixed_steps() const { return scenario_.guessed_steps ? 0 : scenario_.steps; }
  void commit_if_due(double now);
  /// Returns why it gave up on the round's adjoint runs, if it did.
  StopCause differentiate();
  /// Hands the keeper that of the finished shots, if the job has a gradient.
  void settle_gradient();
  void write_checkpoint();
  StopCause stop_asked_for() const;
  /// Makes the last records of the round, and passes those on that have waited.
  void finish_round();

  static constexpr double kSoonestCommit = 2;

  const PlacedJob& job_;
  Keeper& keeper_;
  Round& round_;
  const Communicator& world_;
  const Scenario& scenario_;
  int groups_;
  Index shots_in_round_;  ///< Of all groups.
  Index finished_shots_;
  Index end_ = scenario_.runs();  ///< The shots before this are taken.
  bool differentiates_ = scenario_.gradient && !scenario_.gradient->terms.empty();
  Index shots_in_gradient_ = finished_shots_;
  std::optional<Gradient> gradient_;
  Index first_step_;
  std::optional<Interval> every_;
  Progress progress_;
  Stopwatch clock_;
  Index batch_ = 1;
  double batch_seconds_ = 0;
  Index steps_taken_ = 0;  ///< By this rank's group.
  Endings endings_;
  double last_checkpoint_ = 0;
  double next_commit_ = kSoonestCommit;
};

}  // namespace undula
