#include "solvers/gradient/adjoint_runs.hpp"

#include <algorithm>
#include <deque>
#include <limits>

#include "solvers/core/errors.hpp"
#include "solvers/engine/adjoinable.hpp"
#include "solvers/gradient/adjoint_sources.hpp"
#include "solvers/gradient/cross_spectra.hpp"
#include "solvers/gradient/forward_store.hpp"
#include "solvers/gradient/illumination.hpp"
#include "solvers/gradient/initial_slopes.hpp"
#include "solvers/gradient/kernel_sums.hpp"
#include "solvers/gradient/needs.hpp"
#include "solvers/gradient/objective.hpp"
#include "solvers/gradient/running_products.hpp"
#include "solvers/gradient/store_plan.hpp"
#include "solvers/gradient/waveform_slopes.hpp"

namespace undula {
namespace {

template <class Real>
class AdjointRunsOf final : public AdjointRuns {
 public:
  AdjointRunsOf(const Context& context, Round& round, int sharers)
      : context_(context),
        round_(round),
        sharers_(sharers),
        sensitivity_(context.physics.sensitivity()),
        form_(context),
        coefficients_(context.scenario, sensitivity_->rule(), shot(0).layout().box(),
                      reads_few_coefficients(context)),
        thinning_(context.scenario, is_own_adjoint()),
        slopes_{{points_of_keys(context.scenario, context.decomposition.owned(context.communicator.rank())),
                 needs_coefficient_slopes(context) ? coefficients_.count() : 0},
                {}} {
    if (has_device_chain(context))
      chain_.emplace(context_, *sensitivity_, form_, slopes_.coefficients.points, slopes_.on_device);
    if (const std::optional<NodeArrays> arrays = sensitivity_->node_arrays();
        arrays && varies_a_material_model(context.scenario) && !chain_)
      coefficients_.work_out_nodes(*arrays, shot(0).layout().box());
    misfits_.by_shot.resize(context.scenario.runs());
    std::set<std::string> names;
    const std::vector<GradientRequest::Term>& terms = context.scenario.gradient.value().terms;
    for (const GradientRequest::Term& term : terms)
      names.insert(context.scenario.monitors[term.monitor].name);
    for (const MonitorRequest& monitor : context.scenario.monitors) {
      if (terms.empty() && has_a_gradient(monitor.kind)) names.insert(monitor.name);
    }
    round.copy_monitors(names);
  }

  void before_stepping() override {
    idle_slots_ = ~0U;
    for (int track = 0; track < round_.size(); ++track) idle_slots_ &= shot(track).idle_slots();
    const Scenario& scenario = context_.scenario;
    last_step_watched_ = -1;
    if (!needs_forward_fields(scenario, context_.physics) ||
        first_finds_its_length(scenario, context_.physics))
      return;
    constexpr Index kRoomOverGuess = 3;
    const Index end = std::min(scenario.steps, kRoomOverGuess * scenario.likely_steps());
    Index last_step = 0;
    for (int track = 0; track < round_.size(); ++track)
      last_step = std::max(last_step, last_step_seen(track, end));
    last_step = round_up(last_step + thinning_.margin(), thinning_.stride());
    plan_ = plan_for(last_step);
    if (scenario.may_end_early() && (plan_.stages > 1 || plan_.slabs.size() > 1)) return;
    last_step_watched_ = last_step;
    watch_forward_runs(0);
  }

  bool differentiate(const std::function<bool()>& should_stop) override {
    should_stop_ = &should_stop;
    are_slopes_stale_ = true;
    sources_.clear();
    for (int track = 0; track < round_.size(); ++track) sources_.push_back(sources_for(track));
    std::deque<WaveformSlopes<Real>> at_sources;
    context_.communicator.agree([&] {
      for (int track = 0; track < round_.size() && varies_waveforms(context_.scenario); ++track)
        at_sources.emplace_back(setting_, shot(track), round_.number_of(track), sources_[track].last_step);
    });
    std::vector<std::vector<StepWatcher*>> watchers(round_.size());
    for (std::size_t track = 0; track < at_sources.size(); ++track)
      watchers[track].push_back(&at_sources[track]);

    const bool is_done = context_.scenario.initial                                   ? add_initial_slopes()
                         : needs_forward_fields(context_.scenario, context_.physics) ? correlate(watchers)
                                                                                     : run_adjoints(watchers);
    for (std::size_t track = 0; track < at_sources.size() && is_done; ++track)
      at_sources[track].add_to(slopes_.waveforms, sources_[track].scale);
    return is_done;
  }

  Index steps_taken() const override { return steps_taken_; }
  const Misfits& misfits() const override { return misfits_; }
  std::vector<double> illumination() const override {
    std::vector<double> integrals(slopes_.coefficients.points.size());
    for (const Illumination<Real>& track : illuminations_) track.add_to(integrals);
    return integrals;
  }
  const PointCoefficients& coefficients() const override { return coefficients_; }

  const MediumSlopes& slopes() override {
    if (!std::exchange(are_slopes_stale_, false)) return slopes_;
    if (correlation_) correlation_->empty_into(slopes_.coefficients);
    slopes_.at_nodes.reset();
    if (coefficients_.nodes())
      slopes_.at_nodes = coefficients_.nodes()->slopes_at_nodes(slopes_.coefficients);
    return slopes_;
  }

 private:
  Adjoinable<Real>& shot(int track) const { return dynamic_cast<Adjoinable<Real>&>(round_.shot(track)); }

  bool is_own_adjoint() const { return context_.physics.stepping().is_own_adjoint(); }

  // All that step return false if they gave up.
  template <class EndOf>
  bool coast_until(const EndOf& end_of) {
    std::vector<Index> ends;
    for (int track = 0; track < round_.size(); ++track)
      ends.push_back(std::min(end_of(track), sources_[track].last_step + 1));
    const Index before = round_.steps_taken();
    const bool is_done =
        round_.coast(ends, [&] { return context_.communicator.max((*should_stop_)() ? 1 : 0) > 0; });
    steps_taken_ += round_.steps_taken() - before;
    return is_done;
  }

  bool coast_to_the_end() {
    return coast_until([](int) { return std::numeric_limits<Index>::max(); });
  }

  void begin_adjoints(const std::vector<std::vector<StepWatcher*>>& watchers) {
    for (int track = 0; track < round_.size(); ++track) {
      shot(track).begin_adjoint(sources_[track].terms);
      for (StepWatcher* watcher : watchers[track]) shot(track).attach(*watcher);
    }
  }

  bool run_adjoints(const std::vector<std::vector<StepWatcher*>>& watchers) {
    begin_adjoints(watchers);
    return coast_to_the_end();
  }

  /// The watchers see the adjoint runs too.
  bool correlate(std::vector<std::vector<StepWatcher*>> watchers) {
    const Index last_step = std::ranges::max(sources_, {}, &AdjointSources<Real>::last_step).last_step;
    const bool was_watched = last_step <= last_step_watched_;
    if (!was_watched) plan_ = plan_for(last_step);
    for (std::size_t slab = 0; slab < plan_.slabs.size(); ++slab) {
      if (slab > 0 || !was_watched) {
        for (int track = 0; track < round_.size(); ++track) shot(track).begin_again(round_.number_of(track));
        watch_forward_runs(slab);
      }
      if (!coast_to_the_end()) return false;
      for (int track = 0; track < round_.size(); ++track)
        watchers[track].push_back(
            &correlation_->begin_adjoint(track, sources_[track].last_step, sources_[track].scale));
      for (int stage = plan_.stages - 1; stage >= 0; --stage) {
        if (!take_stage(stage, watchers)) return false;
      }
      for (int track = 0; track < round_.size(); ++track) {
        correlation_->end_adjoint(track);
        watchers[track].clear();
      }
    }
    return true;
  }

  /// Takes the adjoint runs back through a stage of the forward ones.
  bool take_stage(int stage, const std::vector<std::vector<StepWatcher*>>& watchers) {
    const bool is_kept = stage == plan_.stages - 1;
    if (!is_kept) {
      for (int track = 0; track < round_.size(); ++track)
        stores_[track].go_back_to(stage, round_.number_of(track));
      if (!coast_until([&](int track) { return stores_[track].first_step_of(stage + 1); })) return false;
    }
    begin_adjoints(watchers);
    for (int track = 0; track < round_.size() && !is_kept; ++track) stores_[track].take_up_the_adjoint();
    return coast_until(
        [&](int track) { return sources_[track].last_step + 1 - stores_[track].first_step_of(stage); });
  }

  bool add_initial_slopes() {
    std::deque<InitialSlopes<Real>> readers;
    std::vector<std::vector<StepWatcher*>> watchers;
    context_.communicator.agree([&] {
      for (int track = 0; track < round_.size(); ++track)
        watchers.push_back({&readers.emplace_back(context_, shot(track), sources_[track].last_step)});
    });
    if (!run_adjoints(watchers)) return false;
    slopes_.initial.resize(slopes_.coefficients.points.size());
    for (int track = 0; track < round_.size(); ++track)
      readers[track].add_to(slopes_.initial, slopes_.coefficients.points, sources_[track].scale,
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
        [&] { objective = objective_of(context_, round_.number_of(track), records); });
    if (context_.communicator.is_root()) {
      misfits_.by_shot[round_.number_of(track)] = objective.value;
      if (round_.number_of(track) == shown_shot(scenario))
        misfits_.residuals = std::move(objective.residuals);
    }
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
        std::move(pullback), last_step, simulation.state_layout(), tables_);
  }

  StorePlan plan_for(Index last_step) {
    if (room_ == 0) {
      context_.communicator.barrier();
      const double free = context_.backend.free_bytes() / sharers_;
      room_ = (context_.backend.on_host() ? kShareOfHost : kShareOfGpu) * free;
      if (chain_) room_ = std::min(room_, kShareWithChain * free - chain_->bytes_to_add());
      if (context_.scenario.gradient->has_illumination)
        room_ -= static_cast<double>(round_.size() * slopes_.coefficients.points.size()) * sizeof(double);
    }
    const HistoryShape whole{thinning_.stride(), rows_for(context_.physics, last_step, thinning_.stride()),
                             is_own_adjoint() ? slopes_.coefficients.points : shot(0).layout().box(),
                             idle_slots_, needs_spectra(context_.physics)};
    return plan_store(context_, whole,
                      {context_.scenario, context_.physics, *sensitivity_, idle_slots_, round_.size()},
                      static_cast<double>(round_.size() * shot(0).state_layout().size) * sizeof(Real), room_);
  }

  /// From their beginning.
  void watch_forward_runs(std::size_t slab) {
    const HistoryShape& shape = plan_.slabs[slab];
    context_.communicator.agree([&] {
      if (!correlation_ || in_use_ != std::pair(shape, plan_.stages)) {
        if (correlation_) correlation_->empty_into(slopes_.coefficients);
        correlation_.reset();
        stores_.clear();
        in_use_ = {shape, plan_.stages};
        if (shape.is_transformed) {
          correlation_ = std::make_unique<CrossSpectra<Real>>(setting_, shape);
        } else if (is_own_adjoint()) {
          correlation_ =
              std::make_unique<RunningProducts<Real>>(setting_, shape, chain_ ? &*chain_ : nullptr);
        } else {
          correlation_ = std::make_unique<KernelSums<Real>>(setting_, shape, slopes_.coefficients.points);
        }
      }
      for (auto track = static_cast<int>(stores_.size()); track < round_.size(); ++track)
        correlation_->add_track(
            shot(track),
            stores_.emplace_back(context_, *sensitivity_, shape, plan_.stages, shot(track)).history);
      for (auto track = static_cast<int>(illuminations_.size());
           track < round_.size() && context_.scenario.gradient->has_illumination; ++track)
        illuminations_.emplace_back(context_, shot(track), slopes_.coefficients.points, thinning_.stride());
    });
    for (int track = 0; track < round_.size(); ++track) {
      stores_[track].watch_whole_run();
      if (slab == 0 && !illuminations_.empty()) shot(track).attach(illuminations_[track]);
    }
  }

  // Of the free memory. A laptop has other uses for its own.
  static constexpr double kShareOfGpu = 0.85;
  static constexpr double kShareOfHost = 0.6;
  static constexpr double kShareWithChain = 0.95;

  Context context_;
  Round& round_;
  int sharers_;
  std::unique_ptr<Sensitivity> sensitivity_;
  SymmetricForm form_;
  PointCoefficients coefficients_;
  Thinning thinning_;
  // On a CPU mixing is slower than making each signal by itself.
  SignalTables<Real> tables_{
      context_.backend, thinning_,
      context_.backend.on_host() ? 0 : (context_.scenario.may_end_early() ? 1 : context_.scenario.runs())};
  MediumSlopes slopes_;
  std::optional<DeviceChain<Real>> chain_;
  bool are_slopes_stale_ = true;
  double room_ = 0;  ///< For the histories and their products, in bytes.
  std::uint32_t idle_slots_ = 0;
  CorrelationSetting setting_{context_, *sensitivity_, form_, coefficients_};
  StorePlan plan_;
  Index last_step_watched_ = -1;           ///< How far the shots' own forward runs can serve the first slab.
  std::pair<HistoryShape, int> in_use_;    ///< The shape and the stages of the stores.
  std::deque<ForwardStore<Real>> stores_;  ///< By track, as are the next two.
  std::deque<Illumination<Real>> illuminations_;
  std::vector<AdjointSources<Real>> sources_;
  std::unique_ptr<Correlation<Real>> correlation_;
  const std::function<bool()>* should_stop_ = nullptr;
  Misfits misfits_;
  Index steps_taken_ = 0;
};

}  // namespace

std::unique_ptr<AdjointRuns> make_adjoint_runs(const Context& context, Round& round, int sharers) {
  if (context.scenario.precision == Precision::float32)
    return std::make_unique<AdjointRunsOf<float>>(context, round, sharers);
  return std::make_unique<AdjointRunsOf<double>>(context, round, sharers);
}

}  // namespace undula
