#include "job/stepping/placed_job.hpp"

#include <fmt/format.h>

#include "job/failure.hpp"
#include "job/placement/crowding.hpp"

namespace undula {

PlacedJob::PlacedJob(LoadedConfig& loaded, const Processor& chosen, const JobOptions& wanted,
                     Observer& follower, const Communicator& ranks, Reuse* reuse, bool may_write)
    : config(loaded),
      scenario(config.scenario()),
      processor(chosen),
      options(wanted),
      observer(follower),
      world(ranks),
      plan(scenario),
      placement(
          place_job(config, plan, processor, options.processor, options.ranks_per_shot, may_write, world)),
      context{scenario, plan.physics(), placement.decomposition, placement.group, *processor.backend, reuse},
      may_write_(may_write) {}

void PlacedJob::announce_placement() {
  warn_of_crowding(processor, observer, world);
  pass_on_warnings();
  if (world.is_root()) observer.placed(*this);
}

void PlacedJob::set_up(Keeper& keeper, Index finished) {
  finished_shots_ = finished;
  in_groups(world, [&] {
    // A group for which no shot is left is set up all the same, and then rests.
    const Index shot = std::min(shot_after(finished), scenario.runs() - 1);
    round_ = std::make_unique<Round>(context, placement.method);
    if (scenario.gradient) {
      const int sharers = (processor.backend->on_host() ? processor.node : processor.sharers).size();
      context.communicator.agree([&] {
        gradient_ = std::make_unique<GradientSum>(config, context, world,
                                                  make_adjoint_runs(context, *round_, sharers), may_write_);
      });
    }
    round_->begin(shot, groups(), keeper.begin_shot(shot));
    warn_of_idle_sources();
  });
}

void PlacedJob::announce_set_up() {
  pass_on_warnings();
  if (world.is_root()) observer.set_up(*this);
}

void PlacedJob::warn_of_idle_sources() {
  for (const int source : simulation().idle_sources()) {
    // The config's own warning covers a source of pressure.
    if (scenario.sources[source].excitation == Excitation::pressure) continue;
    config.source(source).warn(
        scenario.sources[source].wave
            ? "none of this wave reaches the grid: it misses its plane, has under four cells a wavelength, "
              "or cannot travel in this medium; check its place and units"
            : fmt::format(
                  "this source lies {}on a wall that cancels it, so it drives nothing; move or turn it",
                  scenario.physics->is_electromagnetic() ? "in metal, or " : ""));
  }
}

Summary PlacedJob::first_summary() const {
  const Backend& backend = *processor.backend;
  const Method& method = placement.method;
  const int steps_in_pass = simulation().steps_in_pass();
  Summary summary{
      "failed",     name_of(backend.kind()),    backend.description(), method.in_place, steps_in_pass,
      world.size(), scenario.grid.total_cells()};
  if (!backend.on_host() && placement.decomposition.has_halos() &&
      (placement.group.size() > 1 || method.own_halos_travel))
    summary.halos = method.halo_route == HaloRoute::device ? "device" : "staged";
  summary.parts = placement.decomposition.parts();
  summary.time_step = scenario.time_step;
  summary.physics = scenario.physics->name;
  summary.config = config.resolved();
  if (context.reuse != nullptr)
    summary.reused.assign(context.reuse->reused().begin(), context.reuse->reused().end());
  summary.resumed_from_shot = finished_shots_;
  summary.bytes_moved_per_cell = plan.bytes_moved_per_cell(
      steps_in_pass, method.in_place && holds_two_copies(plan.physics(), backend.on_host()));
  return summary;
}

}  // namespace undula
