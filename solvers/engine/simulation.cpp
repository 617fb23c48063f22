#include "solvers/engine/simulation.hpp"

#include "solvers/engine/adjoinable.hpp"
#include "solvers/engine/boundaries/bloch_walls.hpp"
#include "solvers/engine/boundaries/layer_viscosity.hpp"
#include "solvers/engine/boundaries/wall_images.hpp"
#include "solvers/engine/catalogue.hpp"
#include "solvers/engine/equipment.hpp"
#include "solvers/engine/passes/tuning.hpp"
#include "solvers/engine/sources/idle_fields.hpp"
#include "solvers/engine/state/initial_state.hpp"
#include "solvers/engine/state/kept_fields.hpp"
#include "solvers/parallel/overlap.hpp"

namespace undula {
namespace {

template <class Real>
class Leapfrog final : public Adjoinable<Real> {
 public:
  /// Does not communicate, so that a failure on one rank can be agreed on.
  Leapfrog(const Context& context, const Method& method, const Leapfrog* twin = nullptr)
      : context_(context),
        method_(method),
        layout_(context.scenario.grid, context.physics,
                context.decomposition.stored(context.communicator.rank()), context.backend.granule()),
        subdomain_(
            context, layout_, method.in_place,
            twin != nullptr ? twin->subdomain_.shared_medium() : PaintedMedium<Real>::of(context, layout_)),
        kernels_(make_kernels<Real>(context.physics, context.backend)),
        adjoint_kernels_(make_adjoint_kernels<Real>(context.physics, context.backend)),
        halo_clock_(context.backend),
        deep_halo_(context.decomposition.halo_depth() > context.physics.stepping().halo_depth) {
    context_.cuts = subdomain_.medium().cuts();
    viscosity_.emplace(context_, layout_, subdomain_.state());
    const std::vector<Phase>& phases = context.physics.stepping().phases;
    for (const Phase& phase : phases) {
      HaloSetting halos{
          context.backend,   context.communicator,   context.decomposition, layout_.field.frame, {},
          method.halo_route, method.own_halos_travel};
      if (layout_.parts > 1) bloch_walls_.emplace(context, layout_, halos);
      if (!deep_halo_ && !bloch_walls_) halos.arrays = layout_.changed_by(phase);
      if (deep_halo_ && &phase == &phases.back()) halos.arrays = layout_.changed_by_pass();
      overlaps_.emplace_back(halos);
      const WallImages& images = images_.emplace_back(context, layout_, phase);
      if (phases.size() <= edits_.after_phase.size()) edits_.after_phase[images_.size() - 1] = images.edits();
    }
    edits_.first_point = layout_.field.view.start;
    if (twin != nullptr) variants_ = twin->variants_;
  }

  std::unique_ptr<Simulation> twin() const override {
    return std::make_unique<Leapfrog>(context_, method_, this);
  }

  void tune() {
    HaloClock unread(context_.backend);
    variants_ = choose_variants<Real>(
        context_, method_, subdomain_, *kernels_, [&](const Sweep<Real>& sweep, const Variant& variant) {
          for (int phase = 0; phase <= last_phase(); ++phase)
            overlaps_[phase].rehearse(kernel_for(sweep, phase, variant), sweep.next, unread);
        });
  }

  void begin(Index shot, Sink& sink) override {
    equip(shot, steps_in_pass());
    start();
    for (auto& monitor : monitors()) monitor->connect(sink);
  }
  void begin_again(Index shot) override {
    equip(shot, steps_in_pass(), false);
    start();
  }
  void begin_adjoint(std::array<SourceTerms<Real>, 2> sources) override {
    equip(std::move(sources), steps_in_pass());
    if (adjoint_kernels_) kernels_in_use_ = adjoint_kernels_.get();
  }

  void save(Bookmark<Real>& bookmark) const override { subdomain_.save(bookmark); }
  void restore(const Bookmark<Real>& bookmark) override {
    subdomain_.restore(bookmark);
    step_ = bookmark.step;
    equipment_->early_sources.skip_to(step_);
    equipment_->late_sources.skip_to(step_);
  }

  const StateLayout& state_layout() const override { return layout_; }
  Real* state() override { return subdomain_.state(); }
  std::uint32_t idle_slots() const override { return subdomain_.current_sweep().idle_fields; }
  const Monitor& monitor(std::size_t number) const override { return *equipment_->monitors[number]; }

  void attach(StepWatcher& watcher) override {
    watchers_.push_back(&watcher);
    list_actions();
  }

  void stop_monitoring() override {
    monitors().clear();
    step_ += std::exchange(steps_beyond_, 0);
    list_actions();
  }

  void coast(Index until) override {
    const Steps next =
        actions_.plan(step_, static_cast<int>(std::min<Index>(steps_in_pass(), until - step_)));
    actions_.take(next, Action::kAdvancing);
    step_ = next.end();
  }

  Index step() const override { return step_; }
  int steps_in_pass() const override { return static_cast<int>(variants_.size()); }

  std::optional<double> decay() const override {
    return equipment_->decay ? std::optional(equipment_->decay->decay()) : std::nullopt;
  }
  std::optional<Shortfall> shortfall() override { return equipment_->shortfall(step_); }
  bool ended() const override { return step_ == context_.scenario.steps || equipment_->is_done(); }

  HaloCosts halo_costs() override { return halo_clock_.costs(); }

  std::vector<int> idle_sources() const override {
    std::vector<double> reached;
    for (std::size_t n = 0; n < equipment_->acquisition.sources.size(); ++n) {
      reached.push_back(equipment_->early_sources.reached()[n] || equipment_->late_sources.reached()[n] ? 1
                                                                                                        : 0);
    }
    context_.communicator.max(reached);
    std::vector<int> idle;
    for (int n = 0; n < std::ssize(reached); ++n) {
      if (reached[n] == 0) idle.push_back(n);
    }
    return idle;
  }

  void take_pass(Index until) override {
    last_pass_ = actions_.plan(step_, static_cast<int>(std::min<Index>(steps_in_pass(), until - step_)));
    actions_.take(last_pass_, Action::kObserving);
    actions_.take(last_pass_, Action::kAdvancing);
    step_ = last_pass_.end();
  }

  void judge() override { actions_.take(last_pass_, Action::kJudging); }

  void flush() override {
    for (auto& monitor : monitors()) monitor->flush();
  }

  void keep_state(Archive& archive) override {
    archive.common("step", &step_);
    keep_fields(archive, context_, layout_, subdomain_);
    subdomain_.keep_poles(archive);
    equipment_->keep_state(archive, step_);
    if (!archive.loading()) return;
    if (bloch_walls_) bloch_walls_->refresh(subdomain_.state());
    for (const WallImages& images : images_) images.refresh(subdomain_.field(0));
  }

  bool record_end(Index beyond) override {
    const bool whole = ended();
    if (beyond == 0) equipment_->watchdog.look(step_);
    if (beyond == 0 && whole && equipment_->decay) equipment_->decay->look(step_);
    bool more = false;
    for (auto& monitor : monitors()) {
      const Index wanted = whole ? monitor->steps_beyond(step_) : 0;
      if (whole && beyond == 0) {
        monitor->observe_last(step_);
      } else if (beyond <= wanted) {
        monitor->observe(step_ + beyond);
      }
      more = more || beyond < wanted || monitor->waiting();
    }
    if (more) actions_.take({step_ + beyond}, Action::kAdvancing);
    steps_beyond_ = beyond;
    return more;
  }

  void finish() override {
    for (auto& monitor : monitors()) ended() ? monitor->finish() : monitor->flush();
  }

 private:
  std::vector<std::unique_ptr<Monitor>>& monitors() { return equipment_->monitors; }

  /// Sets the fields to zero, with equipment that is made of these.
  template <class... Arguments>
  void equip(Arguments&&... arguments) {
    context_.communicator.agree([&] {
      equipment_.reset();
      equipment_ =
          std::make_unique<Equipment<Real>>(context_, layout_, *this, std::forward<Arguments>(arguments)...);
      watchers_.clear();
      list_actions();
      subdomain_.clear();
      context_.backend.synchronize();
    });
    subdomain_.set_idle_fields(
        idle_fields(context_, {equipment_->early_sources.driven(), equipment_->late_sources.driven()}));
    step_ = 0;
    kernels_in_use_ = kernels_.get();
  }

  void start() {
    if (!context_.scenario.initial) return;
    const auto advance = [&](int phase) {
      if (context_.cuts != nullptr) subdomain_.medium().cut_steps().before(phase, subdomain_.state());
      kernels_->advance(subdomain_.next_sweep(), phase, variants_.front());
    };
    start_at_rest(context_, layout_, subdomain_, advance, [&] {
      for (const WallImages& images : images_) images.refresh(subdomain_.field(0));
    });
  }

  /// Sources go in before and after the kernels, which so need not know of them. That is exact: a half-step
  /// reads the field that it advances only to add to it. Each rank drives its halo too.
  void list_actions() {
    actions_ = {};
    add_viscosity(0);
    add_step_watchers(StepWatcher::Moment::start);
    add_sources("early sources", equipment_->early_sources);
    for (int phase = 0; phase <= last_phase(); ++phase) {
      if (phase > 0) add_viscosity(phase);
      // Only the first two phases take derivatives.
      const CutSteps<Real>* cuts =
          context_.cuts != nullptr && phase < 2 ? &subdomain_.medium().cut_steps() : nullptr;
      if (cuts != nullptr)
        add_between_steps("cut fields", [=, this] { cuts->before(phase, subdomain_.state()); });
      add("kernel and exchange", [=, this](const Steps& steps) { advance_and_exchange(steps, phase); });
      if (cuts != nullptr)
        add_between_steps("cut memory", [=, this] { cuts->after(phase, subdomain_.state()); });
      if (phase == last_phase()) add_step_watchers(StepWatcher::Moment::before_sources);
      if (phase == last_phase()) add_sources("late sources", equipment_->late_sources);
      add("wall images", [=, this](const Steps& steps) { refresh_images(steps, phase); });
    }
    if (bloch_walls_) add_between_steps("Bloch walls", [this] { bloch_walls_->refresh(subdomain_.state()); });
    add_step_watchers(StepWatcher::Moment::end);
    add("records", [this](const Steps& steps) {
      equipment_->complete_records(steps, subdomain_.field(0), subdomain_.field(1) - subdomain_.field(0));
    });
    equipment_->add_watchers(actions_);
  }

  void add(const char* name, std::function<void(const Steps&)> take) {
    actions_.add({name, Action::kAdvancing, Action::never, std::move(take)});
  }

  void add_viscosity(int phase) {
    if (!viscosity_->empty() && phase == context_.physics.stepping().viscous_phase)
      add_between_steps("viscosity", [this] { viscosity_->apply(); });
  }

  void add_step_watchers(StepWatcher::Moment moment) {
    for (StepWatcher* watcher : watchers_) {
      actions_.add({"watcher", Action::kAdvancing,
                    [watcher](Index step) { return watcher->needs_fields_at(step); },
                    [=](const Steps& steps) { watcher->look(steps.first, moment); }});
    }
  }

  /// For what no kernel does inside a pass.
  template <class Work>
  void add_between_steps(const char* name, Work work) {
    actions_.add({name, Action::kAdvancing, Action::always, [work](const Steps& /*steps*/) { work(); }});
  }

  /// In a pass the kernel adds them itself.
  void add_sources(const char* name, SourceSet<Real>& sources) {
    add(name, [this, &sources](const Steps& steps) {
      if (!steps.is_a_pass()) sources.inject(steps.first, subdomain_.field(0));
    });
  }

  int last_phase() const { return static_cast<int>(images_.size()) - 1; }

  typename Overlap<Real>::Advance kernel_for(const Sweep<Real>& sweep, int phase, const Variant& variant) {
    return [this, &sweep, phase, &variant](const Share& share) {
      Sweep<Real> some = sweep;
      some.share = share;
      for (int part = 0; part < layout_.parts; ++part)
        kernels_in_use_->advance(subdomain_.in_part(some, part), phase, variant);
    };
  }

  /// A pass is one kernel for all phases, which runs in the place of the last.
  void advance_and_exchange(const Steps& steps, int phase) {
    if (steps.is_a_pass() && phase < last_phase()) return;
    Sweep<Real> sweep = subdomain_.next_sweep();
    if (steps.is_a_pass()) {
      sweep.pass =
          equipment_->marked_runs->prepare(steps.first, steps.count, equipment_->steps_observed(steps));
      sweep.pass.edits = &edits_;
    }
    if (phase == last_phase()) subdomain_.stepped(sweep.pass.steps);
    const bool by_slot = !deep_halo_ && !context_.physics.stepping().phases[phase].in_layer_memory;
    overlaps_[phase].run(kernel_for(sweep, phase, variants_[sweep.pass.steps - 1]),
                         by_slot ? subdomain_.field(0) : subdomain_.state(), halo_clock_);
  }

  /// Of the fields whose halo has just changed. A pass keeps the images itself, but for those in a halo.
  void refresh_images(const Steps& steps, int phase) {
    if (steps.is_a_pass() && (phase < last_phase() || !context_.decomposition.has_halos())) return;
    const bool all = deep_halo_ && phase == last_phase() && context_.decomposition.has_halos();
    for (int n = all ? 0 : phase; n <= phase; ++n) images_[n].refresh(subdomain_.field(0));
  }

  const Layout& layout() const override { return layout_.field; }
  const Real* field(int slot) const override { return subdomain_.field(slot); }

  void measure_energy(double* terms, bool imaginary) override {
    kernels_->sum_energy(subdomain_.in_part(subdomain_.current_sweep(), imaginary ? 1 : 0),
                         subdomain_.cell_shares(), terms);
    equipment_->early_sources.measure_overlap(step_, subdomain_.field(0), terms + 1);
    subdomain_.medium().cut_energy().measure(subdomain_.state(), terms + 2);
  }

  Context context_;
  Method method_;
  StateLayout layout_;
  Subdomain<Real> subdomain_;
  std::unique_ptr<Kernels<Real>> kernels_;
  std::unique_ptr<Kernels<Real>> adjoint_kernels_;  ///< They share the variants of the others.
  Kernels<Real>* kernels_in_use_ = kernels_.get();
  std::vector<Variant> variants_;  ///< By the length of a pass, from 1.
  std::optional<LayerViscosity<Real>> viscosity_;
  HaloClock halo_clock_;
  /// The halo lasts a whole pass. It is then exchanged only after the last phase, with all of the state.
  bool deep_halo_;
  std::vector<Overlap<Real>> overlaps_;  ///< By phase, as are the images.
  std::vector<WallImages> images_;
  std::optional<BlochWalls<Real>> bloch_walls_;  ///< They then do all the exchanging.
  BoxEdits edits_;
  std::unique_ptr<Equipment<Real>> equipment_;
  ActionList actions_;
  Steps last_pass_;
  std::vector<StepWatcher*> watchers_;
  Index step_ = 0;
  Index steps_beyond_ = 0;  ///< That the last records took.
};

template <class Real>
std::unique_ptr<Simulation> make_leapfrog(const Context& context, const Method& method) {
  std::unique_ptr<Leapfrog<Real>> simulation;
  context.communicator.agree([&] { simulation = std::make_unique<Leapfrog<Real>>(context, method); });
  simulation->tune();
  return simulation;
}

}  // namespace

std::unique_ptr<Simulation> make_simulation(const Context& context, const Method& method) {
  return context.scenario.precision == Precision::float32 ? make_leapfrog<float>(context, method)
                                                          : make_leapfrog<double>(context, method);
}

}  // namespace undula
