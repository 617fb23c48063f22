#include "solvers/gradient/adjoint_runs.hpp"

#include <algorithm>
#include <deque>

#include "solvers/core/errors.hpp"
#include "solvers/engine/adjoinable.hpp"
#include "solvers/gradient/adjoint_sources.hpp"
#include "solvers/gradient/cross_spectra.hpp"
#include "solvers/gradient/initial_slopes.hpp"
#include "solvers/gradient/objective.hpp"

namespace undula {
namespace {

/// Those of a rank's own points that any key can change.
Box points_of_keys(const Scenario& scenario, const Box& owned) {
  const std::vector<GradientRequest::Key>& keys = scenario.gradient.value().keys;
  Box all = keys.front().points;
  for (const GradientRequest::Key& key : keys) {
    for (int a = 0; a < 3; ++a)
      all = all.with_range(a, std::min(all.low[a], key.points.low[a]),
                           std::max(all.high[a], key.points.high[a]));
  }
  return intersection(all, owned);
}

template <class Real>
class AdjointRunsOf final : public AdjointRuns {
 public:
  AdjointRunsOf(const Context& context, Round& round, int sharers)
      : context_(context),
        round_(round),
        sharers_(sharers),
        sensitivity_(context.physics.sensitivity()),
        form_(context),
        coefficients_(context.scenario, sensitivity_->rule(), shot(0).layout().box()),
        thinning_(context.scenario),
        slopes_{{points_of_keys(context.scenario, context.decomposition.owned(context.communicator.rank())),
                 coefficients_.count()},
                {}} {
    std::set<std::string> names;
    for (const GradientRequest::Term& term : context.scenario.gradient.value().terms)
      names.insert(context.scenario.monitors[term.monitor].name);
    round.copy_monitors(names);
  }

  void before_stepping() override {
    idle_slots_ = ~0U;
    for (int track = 0; track < round_.size(); ++track) idle_slots_ &= shot(track).idle_slots();
    has_forward_fields_ = false;
    if (context_.scenario.may_end_early() || context_.scenario.initial) return;
    Index last_step = 0;
    for (int track = 0; track < round_.size(); ++track)
      last_step = std::max(last_step, last_step_seen(track, context_.scenario.steps));
    const std::vector<HistoryShape> slabs =
        slabs_for(round_up(last_step + thinning_.margin(), thinning_.stride()));
    if (slabs.size() > 1) return;
    use(slabs.front());
    watch_with(forward_);
    has_forward_fields_ = true;
  }

  bool differentiate(const std::function<bool()>& should_stop) override {
    std::vector<AdjointSources<Real>> sources;
    std::vector<Index> ends;
    for (int track = 0; track < round_.size(); ++track)
      ends.push_back(sources.emplace_back(sources_for(track)).last_step + 1);
    const auto coast = [&] {
      const Index before = round_.steps_taken();
      const bool done =
          round_.coast(ends, [&] { return context_.communicator.max(should_stop() ? 1 : 0) > 0; });
      steps_taken_ += round_.steps_taken() - before;
      return done;
    };
    if (context_.scenario.initial) return add_initial_slopes(sources, coast);
    for (const HistoryShape& slab :
         has_forward_fields_ ? std::vector{spectra_->shape()} : slabs_for(std::ranges::max(ends) - 1)) {
      if (!has_forward_fields_) {
        use(slab);
        for (int track = 0; track < round_.size(); ++track) shot(track).begin_again(round_.number_of(track));
        watch_with(forward_);
      }
      if (!coast()) return false;
      for (int track = 0; track < round_.size(); ++track) shot(track).begin_adjoint(sources[track].terms);
      watch_with(adjoint_);
      if (!coast()) return false;
      for (int track = 0; track < round_.size(); ++track) {
        if (sources[track].scale > 0)
          spectra_->add(forward_[track], adjoint_[track], sources[track].last_step, sources[track].scale);
      }
    }
    return true;
  }

  Index steps_taken() const override { return steps_taken_; }
  double objective() const override { return objective_; }
  const PointCoefficients& coefficients() const override { return coefficients_; }

  const MediumSlopes& slopes() override {
    if (spectra_) spectra_->empty_into(slopes_.coefficients, form_, coefficients_);
    return slopes_;
  }

 private:
  Adjoinable<Real>& shot(int track) const { return dynamic_cast<Adjoinable<Real>&>(round_.shot(track)); }

  /// It needs no forward fields. Returns what `coast` does.
  bool add_initial_slopes(const std::vector<AdjointSources<Real>>& sources,
                          const std::function<bool()>& coast) {
    std::deque<InitialSlopes<Real>> watchers;
    context_.communicator.agree([&] {
      for (int track = 0; track < round_.size(); ++track)
        watchers.emplace_back(context_, shot(track), sources[track].last_step);
    });
    for (int track = 0; track < round_.size(); ++track) {
      shot(track).begin_adjoint(sources[track].terms);
      shot(track).attach(watchers[track]);
    }
    if (!coast()) return false;
    slopes_.initial.resize(slopes_.coefficients.points.size());
    for (int track = 0; track < round_.size(); ++track)
      watchers[track].add_to(slopes_.initial, slopes_.coefficients.points, sources[track].scale,
                             *sensitivity_, form_, coefficients_);
    return true;
  }

  /// The last that any monitor reads, in a shot that ends at a step.
  Index last_step_seen(int track, Index end) const {
    Index beyond = 0;
    for (std::size_t n = 0; n < context_.scenario.monitors.size(); ++n)
      beyond = std::max(beyond, shot(track).monitor(n).steps_beyond(end));
    return end + beyond + 1;
  }

  /// It also counts the shot's objective, and ends its monitors.
  AdjointSources<Real> sources_for(int track) {
    const Scenario& scenario = context_.scenario;
    MemorySink& records = round_.copy_of(track);
    records.share(context_.communicator);
    ShotObjective objective;
    context_.communicator.agree(
        [&] { objective = objective_of(scenario, context_.physics, round_.number_of(track), records); });
    if (context_.communicator.is_root()) objective_ += objective.value;
    // Set-up has refused the keys on which the strength of one source among several depends.
    if (context_.communicator.is_root() && scenario.sources.size() == 1 &&
        !scenario.physics->is_electromagnetic())
      slopes_.sources.push_back(
          {scenario.acquisition_of(round_.number_of(track)).sources.front(), objective.by_strength});
    Adjoinable<Real>& simulation = shot(track);
    Pullback pullback(context_, simulation.layout().box());
    for (std::size_t n = 0; n < objective.cotangents.size(); ++n) {
      if (!objective.cotangents[n].empty())
        simulation.monitor(n).pull_back(objective.cotangents[n], simulation.step(), pullback);
    }
    const Index last_step = last_step_seen(track, simulation.step());
    simulation.stop_monitoring();
    return AdjointSourceMaker{context_, *sensitivity_, form_, coefficients_, thinning_}.make<Real>(
        std::move(pullback), last_step, simulation.state_layout());
  }

  /// Every rank gets as many.
  std::vector<HistoryShape> slabs_for(Index last_step) {
    const Box& points = slopes_.coefficients.points;
    HistoryShape shape{thinning_.stride(), HistoryShape::lines_for(last_step, thinning_.stride()), points,
                       idle_slots_};
    const double for_point = shape.lines * bytes_of_a_line(context_.scenario, context_.physics, *sensitivity_,
                                                           idle_slots_, round_.size());
    if (room_ == 0) {
      context_.communicator.barrier();
      room_ = (context_.backend.on_host() ? kShareOfHost : kShareOfGpu) * context_.backend.free_bytes() /
              sharers_;
    }
    const Frame frame = choose_frame(context_.scenario.grid);
    const int across = frame.grid_axis(
        points.extent(frame.grid_axis(2)) > 1 ? 2 : (points.extent(frame.grid_axis(1)) > 1 ? 1 : 0));
    const double for_plane =
        for_point * static_cast<double>(round_up(points.with_range(across, 0, 1).size(), kInHistoryBlock));
    const auto fitting = static_cast<Index>(std::min(room_ / std::max(for_plane, 1.0), 1e15));
    const auto count = static_cast<Index>(context_.communicator.max(
        fitting > 0 ? static_cast<double>(divide_up(std::max<Index>(points.extent(across), 1), fitting))
                    : 1e15));
    if (count >= 1'000'000) {
      throw InputError(
          "gradient: the history of one plane of the grid does not fit in memory; use a shorter run, a "
          "smoother waveform or more ranks");
    }
    std::vector<HistoryShape> slabs;
    for (Index n = 0; n < count; ++n) {
      shape.points = points.with_range(across, points.low[across] + points.extent(across) * n / count,
                                       points.low[across] + points.extent(across) * (n + 1) / count);
      slabs.push_back(shape);
    }
    return slabs;
  }

  void use(const HistoryShape& shape) {
    context_.communicator.agree([&] {
      if (!spectra_ || spectra_->shape() != shape) {
        slopes();
        forward_.clear();
        adjoint_.clear();
        spectra_.reset();
        spectra_.emplace(context_, *sensitivity_, shape);
      }
      for (auto track = static_cast<int>(forward_.size()); track < round_.size(); ++track) {
        forward_.emplace_back(context_, *sensitivity_, shape, shot(track), false);
        adjoint_.emplace_back(context_, *sensitivity_, shape, shot(track), true);
      }
    });
  }

  void watch_with(std::deque<History<Real>>& histories) {
    for (int track = 0; track < round_.size(); ++track) {
      histories[track].clear();
      shot(track).attach(histories[track]);
    }
  }

  // Of the free memory. A laptop has other uses for its own.
  static constexpr double kShareOfGpu = 0.85;
  static constexpr double kShareOfHost = 0.6;

  Context context_;
  Round& round_;
  int sharers_;
  std::unique_ptr<Sensitivity> sensitivity_;
  SymmetricForm form_;
  PointCoefficients coefficients_;
  Thinning thinning_;
  MediumSlopes slopes_;
  double room_ = 0;  ///< For the histories and their products, in bytes.
  std::uint32_t idle_slots_ = 0;
  bool has_forward_fields_ = false;
  std::deque<History<Real>> forward_;  ///< By track.
  std::deque<History<Real>> adjoint_;
  std::optional<CrossSpectra<Real>> spectra_;
  double objective_ = 0;
  Index steps_taken_ = 0;
};

}  // namespace

HistoryNeed history_need(const Scenario& scenario, const Physics& physics, const Box& owned) {
  if (scenario.initial) return {};
  const Thinning thinning(scenario);
  const std::unique_ptr<Sensitivity> sensitivity = physics.sensitivity();
  const double lines =
      static_cast<double>(points_of_keys(scenario, owned).size()) *
      HistoryShape::lines_for(scenario.likely_steps() + 2 * thinning.margin(), thinning.stride());
  // A flat job mostly drives one polarization.
  const double share = scenario.grid.dimensions() < 3 && sensitivity->channels().size() > 1 ? 0.75 : 1;
  const double products = share * lines * bytes_of_a_line(scenario, physics, *sensitivity, 0, 0);
  return {thinning.stride(),
          share * lines * bytes_of_a_line(scenario, physics, *sensitivity, 0, 1) - products, products};
}

std::unique_ptr<AdjointRuns> make_adjoint_runs(const Context& context, Round& round, int sharers) {
  if (context.scenario.precision == Precision::float32)
    return std::make_unique<AdjointRunsOf<float>>(context, round, sharers);
  return std::make_unique<AdjointRunsOf<double>>(context, round, sharers);
}

}  // namespace undula
