#include "job/stepping/stepper.hpp"

#include "job/failure.hpp"
#include "job/verdict.hpp"
#include "solvers/backends/cpu/host_memory.hpp"

namespace undula {
namespace {

Endings worst_of_all(const Endings& endings, const Communicator& world) {
  std::array most{static_cast<double>(endings.longest), endings.decay, endings.error,
                  static_cast<double>(endings.steps_needed)};
  world.max(most);
  return {static_cast<Index>(most[0]), most[1], most[2], static_cast<Index>(most[3])};
}

}  // namespace

Stepper::Stepper(const PlacedJob& job, Keeper& keeper, const Endings& earlier)
    : job_(job),
      keeper_(keeper),
      round_(job.round()),
      world_(job.world),
      scenario_(job.scenario),
      groups_(job.groups()),
      shots_in_round_(Index{groups_} * job.placement.method.tracks),
      finished_shots_(job.finished_shots()),
      first_step_(round_.lead().step()),
      endings_(earlier) {
  if (const auto& checkpoints = job.config.checkpoint()) every_ = checkpoints->every;
  const Index rounds_before = divide_up(finished_shots_, groups_);
  progress_.first_step = fixed_steps() * rounds_before + first_step_;
  progress_.steps = fixed_steps() * (rounds_before + divide_up(scenario_.runs() - finished_shots_, groups_));
  progress_.cells = scenario_.grid.total_cells() * groups_;
}

void Stepper::account(Summary& summary, const TimeSheet& stepping, double insitu_seconds) const {
  const bool has_own_count = scenario_.shots.empty() && job_.finished_shots() == 0;
  summary.endings = endings();
  summary.steps = has_own_count ? round_.lead().step()
                                : (scenario_.may_end_early() ? summary.endings.longest : scenario_.steps);
  summary.shots = scenario_.shots.empty() ? 1 : finished_shots();
  summary.gradient = gradient_;
  const Index of_adjoints = job_.gradient() != nullptr ? job_.gradient()->runs().steps_taken() : 0;
  summary.steps_taken = static_cast<Index>(
      world_.sum(job_.placement.group.is_root() ? static_cast<double>(steps_taken_ + of_adjoints) : 0));
  summary.halo_costs = round_.lead().halo_costs();
  summary.time = stepping.add_up(summary.halo_costs, insitu_seconds, world_);
  summary.stepping_seconds = world_.max(stepping.seconds());
  summary.peak_bytes_per_rank = world_.max(job_.processor.backend->peak_bytes());
  summary.peak_host_bytes_per_rank = world_.max(peak_host_bytes());
}

Endings Stepper::endings() const { return worst_of_all(endings_, world_); }

Endings Stepper::endings_with_shortfall() const {
  Endings endings = endings_;
  in_busy_groups([&] {
    const std::optional<Shortfall> shortfall = round_.shortfall();
    if (!shortfall) return;
    endings.error = std::max(endings.error, shortfall->error);
    endings.steps_needed = std::max(endings.steps_needed, shortfall->steps_needed);
  });
  return worst_of_all(endings, world_);
}

StopCause Stepper::run() {
  for (;;) {
    keeper_.before_stepping(shot(), round_.lead().step());
    const bool last = is_last_round();
    if (job_.gradient() != nullptr && (differentiates_ || last))
      in_busy_groups([&] { job_.gradient()->runs().before_stepping(); });
    const StopCause stop = step_through();
    const Endings judged = stop == StopCause::none ? endings_with_shortfall() : endings_;
    // Only shots that are still under way can be made longer.
    const bool may_go_on = every_ || (finished_shots_ == 0 && fails_to_converge(job_.config, judged));
    // Before the last records, which a longer run would make differently.
    if (!job_.options.benchmark_seconds && (stop != StopCause::none || (last && may_go_on)))
      write_checkpoint();
    if (stop != StopCause::none && !scenario_.shots.empty()) {
      settle_gradient();
      return stop;
    }
    endings_ = judged;
    in_busy_groups([&] { finish_round(); });
    if (stop != StopCause::none) return stop;
    if (const StopCause later = differentiate(); later != StopCause::none) return later;
    finished_shots_ = std::min(finished_shots_ + shots_in_round_, scenario_.runs());
    if (last) settle_gradient();
    if (last) return stop;
    commit_if_due(world_.max(clock_.seconds()));
    begin_round();
  }
}

StopCause Stepper::catch_up() {
  // The last round comes first, as though all before it were finished. Those are then the whole job.
  finished_shots_ = end_ = (scenario_.runs() - 1) / shots_in_round_ * shots_in_round_;
  if (const StopCause stop = differentiate(); stop != StopCause::none) return stop;
  if (end_ == 0) {
    gradient_ = job_.gradient()->total();
    return StopCause::none;
  }
  finished_shots_ = 0;
  begin_round();
  return run();
}

void Stepper::begin_round() {
  in_busy_groups([&] { round_.begin(shot(), groups_, keeper_.begin_shot(shot())); });
}

void Stepper::write_checkpoint() {
  // The history of a shot is not kept, so a gradient begins it again.
  if (job_.gradient() == nullptr) keeper_.write_checkpoint(finished_shots_, endings());
}

StopCause Stepper::differentiate() {
  if (!differentiates_) return StopCause::none;
  StopCause stop = StopCause::none;
  bool done = true;
  in_busy_groups([&] {
    done = job_.gradient()->runs().differentiate(
        [&] { return (stop = std::max(stop, stop_asked_for())) != StopCause::none; });
  });
  return static_cast<StopCause>(world_.max(done ? 0 : static_cast<double>(stop)));
}

void Stepper::settle_gradient() {
  if (!differentiates_ || shots_in_gradient_ == finished_shots_) return;
  keeper_.take_gradient(gradient_.emplace(job_.gradient()->total()));
  shots_in_gradient_ = finished_shots_;
}

void Stepper::finish_round() {
  steps_taken_ += round_.finish();
  endings_.longest = std::max(endings_.longest, round_.longest());
  endings_.decay = std::max(endings_.decay, round_.decay().value_or(-1));
  for (int track = 1; track < round_.size(); ++track)
    round_.hand_over(track, keeper_.begin_shot(shot() + Index{track} * groups_));
}

void Stepper::in_busy_groups(const std::function<void()>& work) const {
  in_groups(world_, [&] {
    if (shot() < scenario_.runs()) work();
  });
}

StopCause Stepper::step_through() {
  // A run starts with a single step, so a benchmark needs some whole passes after it.
  constexpr Index kFewestTimed = Index{4} * kLongestPass;
  const bool by_steps = every_ && every_->seconds == 0;
  const bool last = is_last_round();
  const Index in_earlier_rounds = divide_up(finished_shots_, groups_) * scenario_.steps;
  for (Index step = agree().step;;) {
    const Index next_checkpoint =
        by_steps ? round_up(in_earlier_rounds + step + 1, every_->steps) - in_earlier_rounds
                 : scenario_.steps + 1;
    const Standing now = take_batch(std::min(next_checkpoint, scenario_.steps));
    step = now.step;
    progress_.step =
        fixed_steps() > 0 ? in_earlier_rounds + step * round_.size() : first_step_ + steps_taken_;
    progress_.seconds = now.seconds;
    if (world_.is_root() && (fixed_steps() > 0 || step < scenario_.steps)) job_.observer.stepped(progress_);
    if (last && step == scenario_.steps) return StopCause::none;
    if (now.seconds >= job_.options.benchmark_seconds.value_or(kInfinity) && step >= kFewestTimed)
      return StopCause::none;
    if (now.stop != StopCause::none) return now.stop;
    if (by_steps ? step == next_checkpoint : every_ && now.seconds >= last_checkpoint_ + every_->seconds) {
      keeper_.write_checkpoint(finished_shots_, endings());
      last_checkpoint_ = world_.max(clock_.seconds());
      next_commit_ = std::max(next_commit_, last_checkpoint_ + kSoonestCommit);
    }
    if (step == scenario_.steps) return StopCause::none;
    if (scenario_.shots.empty()) commit_if_due(now.seconds);
  }
}

Stepper::Standing Stepper::take_batch(Index until) {
  constexpr double kLongestBatch = 0.2;
  const Stopwatch clock;
  const Index before = round_.steps_taken();
  in_busy_groups([&] {
    round_.advance(batch_, until);
    job_.processor.backend->synchronize();
  });
  const Index taken = round_.steps_taken() - before;
  steps_taken_ += taken;
  batch_seconds_ = clock.seconds();
  std::array most{batch_seconds_, static_cast<double>(taken) / round_.size()};
  world_.max(most);
  const double wanted =
      every_ && every_->seconds > 0 ? std::min(every_->seconds, kLongestBatch) : kLongestBatch;
  batch_ = static_cast<Index>(std::clamp(most[1] * wanted / most[0], 1.0, 8.0 * static_cast<double>(batch_)));
  return agree();
}

StopCause Stepper::stop_asked_for() const {
  StopCause stop = std::max(keeper_.stop_asked_for(), job_.observer.stop_asked_for());
  // A long job leaves some time for a disk that has a bad day.
  const double margin = std::min(clock_.seconds() / 100, 60.0);
  if (job_.observer.seconds_left() < 2 * batch_seconds_ + keeper_.seconds_to_stop() + margin)
    stop = std::max(stop, StopCause::wall_time);
  return stop;
}

Stepper::Standing Stepper::agree() const {
  const StopCause stop = stop_asked_for();
  const Index step = shot() < scenario_.runs() ? round_.step().value_or(scenario_.steps) : scenario_.steps;
  std::array agreed{clock_.seconds(), static_cast<double>(-step), static_cast<double>(stop)};
  world_.max(agreed);
  return {agreed[0], static_cast<Index>(-agreed[1]), static_cast<StopCause>(agreed[2])};
}

/// A kill hides at most a tenth of a run's records, and a week's run still has only hundreds of parts. But a
/// shot that is committed is never done again, so a survey commits as often as it cheaply can.
void Stepper::commit_if_due(double now) {
  constexpr double kShareOfTime = 0.02;
  if (now < next_commit_) return;
  if (scenario_.shots.empty()) in_busy_groups([&] { round_.lead().flush(); });
  const Stopwatch clock;
  if (keeper_.commits()) settle_gradient();
  keeper_.commit(finished_shots_, endings());
  const double pause = scenario_.shots.empty() ? now / 10 : world_.max(clock.seconds()) / kShareOfTime;
  next_commit_ = now + std::clamp(pause, kSoonestCommit, 3600.0);
}

}  // namespace undula
