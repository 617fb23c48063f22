#include "solvers/engine/simulation.hpp"

#include "solvers/engine/catalogue.hpp"
#include "solvers/engine/equipment.hpp"
#include "solvers/engine/layer_friction.hpp"
#include "solvers/engine/tuning.hpp"
#include "solvers/engine/wall_images.hpp"
#include "solvers/parallel/halo_exchange.hpp"

namespace undula {
namespace {

template <class Real>
class Leapfrog final : public Simulation, private Observable<Real> {
 public:
  /// Does not communicate, so that a failure on one rank can be agreed on.
  Leapfrog(const Job& job, const Method& method)
      : job_(job),
        layout_(job.scenario.grid, job.physics, job.decomposition.stored(job.communicator.rank()),
                job.backend.granule()),
        subdomain_(job, layout_, method.in_place),
        kernels_(make_kernels<Real>(job.scenario.physics, job.physics, job.backend)),
        friction_(job, layout_) {
    if (job.decomposition.halo_depth() > job.physics.stepping().halo_depth && job.decomposition.has_halos())
      deep_halo_.emplace(job.backend, method.halo_route, job.communicator, job.decomposition,
                         layout_.field.frame, layout_.arrays);
    for (const Phase& phase : job.physics.stepping().phases) {
      if (!deep_halo_)
        halos_.emplace_back(job.backend, method.halo_route, job.communicator, job.decomposition,
                            layout_.field.frame, layout_.changed_by(phase));
      const WallImages& images = images_.emplace_back(job, layout_, phase);
      edits_.after_phase.at(images_.size() - 1) = images.edits();
    }
    edits_.first_point = layout_.field.view.start;
    edits_.before_step = friction_.edits();
  }

  void tune(const Method& method) { variants_ = choose_variants(job_, method, subdomain_, *kernels_); }

  void begin(Index shot, Sink& sink) override {
    job_.communicator.agree([&] {
      equipment_.reset();
      equipment_ = std::make_unique<Equipment<Real>>(job_, layout_, static_cast<Observable<Real>&>(*this),
                                                     shot, steps_in_pass());
      subdomain_.clear();
      job_.backend.synchronize();
    });
    for (auto& monitor : monitors()) monitor->connect(sink);
    step_ = 0;
  }

  Index step() const override { return step_; }
  int steps_in_pass() const override { return static_cast<int>(variants_.size()); }

  std::vector<int> idle_sources() const override {
    std::vector<double> reached;
    for (std::size_t n = 0; n < job_.scenario.sources.size(); ++n) {
      reached.push_back(equipment_->early_sources.reached()[n] || equipment_->late_sources.reached()[n] ? 1
                                                                                                        : 0);
    }
    job_.communicator.max(reached);
    std::vector<int> idle;
    for (int n = 0; n < std::ssize(reached); ++n) {
      if (reached[n] == 0) idle.push_back(n);
    }
    return idle;
  }

  void advance(Index steps) override {
    for (const Index end = std::min(step_ + steps, job_.scenario.steps); step_ < end;) {
      for (auto& monitor : monitors()) monitor->observe(step_);
      const auto most = static_cast<int>(std::min<Index>(steps_in_pass(), job_.scenario.steps - step_));
      const int taken = equipment_->steps_unwatched(step_, most);
      taken == 1 ? take_step(step_) : take_pass(step_, taken);
      step_ += taken;
      if (equipment_->watchdog.looks_at(step_)) equipment_->watchdog.look(step_);
    }
  }

  void flush() override {
    for (auto& monitor : monitors()) monitor->flush();
  }

  void finish() override {
    equipment_->watchdog.look(step_);
    const bool whole = step_ == job_.scenario.steps;
    for (Index beyond = 0;; ++beyond) {
      bool more = false;
      for (auto& monitor : monitors()) {
        const Index wanted = whole ? monitor->steps_beyond() : 0;
        if (beyond <= wanted) monitor->observe(step_ + beyond);
        more = more || beyond < wanted || monitor->waiting();
      }
      if (!more) break;
      take_step(step_ + beyond);
    }
    for (auto& monitor : monitors()) whole ? monitor->finish() : monitor->flush();
  }

 private:
  std::vector<std::unique_ptr<Monitor>>& monitors() { return equipment_->monitors; }

  /// Sources go in before and after the kernels, which so need not know of them. That is exact: a
  /// half-step reads the field that it advances only to add to it.
  void take_step(Index step) {
    const std::vector<Phase>& phases = job_.physics.stepping().phases;
    friction_.apply(subdomain_.field(0));
    equipment_->early_sources.inject(step, subdomain_.field(0));
    for (int n = 0; n < std::ssize(phases); ++n) {
      kernels_->advance(subdomain_.next_sweep(), n, variants_.front());
      if (n + 1 == std::ssize(phases)) {
        subdomain_.stepped(1);
        equipment_->late_sources.inject(step, subdomain_.field(0));
      }
      if (!deep_halo_)
        halos_[n].refresh(phases[n].in_layer_memory ? subdomain_.state() : subdomain_.field(0));
      images_[n].refresh(subdomain_.field(0));
    }
    refresh_deep_halo();
    for (auto& monitor : monitors()) monitor->complete();
  }

  /// The monitors see the steps inside the pass afterwards, from what the kernel tapped.
  void take_pass(Index step, int steps) {
    MarkedRuns<Real>& marked = *equipment_->marked_runs;
    const unsigned observed = equipment_->steps_observed(step, steps);
    Sweep<Real> sweep = subdomain_.next_sweep();
    sweep.pass = marked.prepare(step, steps, observed);
    sweep.pass.edits = &edits_;
    kernels_->advance(sweep, 0, variants_[steps - 1]);
    subdomain_.stepped(steps);
    for (int n = 0; n < steps; ++n) {
      if ((sweep.pass.tapped_steps >> n & 1U) != 0)
        marked.restore(n, subdomain_.field(0), subdomain_.field(1) - subdomain_.field(0));
      if (n + 1 == steps) refresh_deep_halo();
      for (auto& monitor : monitors()) {
        monitor->complete();
        if (n + 1 < steps) monitor->observe(step + n + 1);
      }
    }
  }

  /// A halo that lasts a whole pass holds all of the state, the layers' memory too.
  void refresh_deep_halo() {
    if (!deep_halo_) return;
    deep_halo_->refresh(subdomain_.state());
    for (const WallImages& images : images_) images.refresh(subdomain_.field(0));
  }

  const Layout& layout() const override { return layout_.field; }
  const Real* field(int slot) const override { return subdomain_.field(slot); }

  void measure_energy(double* terms) override {
    kernels_->sum_energy(subdomain_.current_sweep(), subdomain_.cell_shares(), terms);
    equipment_->early_sources.measure_overlap(step_, subdomain_.field(0), terms + 1);
  }

  Job job_;
  StateLayout layout_;
  Subdomain<Real> subdomain_;
  std::unique_ptr<Kernels<Real>> kernels_;
  std::vector<Variant> variants_;  ///< By the length of a pass, from 1.
  LayerFriction friction_;
  std::vector<HaloExchange<Real>> halos_;  ///< By phase, as are the images.
  std::vector<WallImages> images_;
  std::optional<HaloExchange<Real>> deep_halo_;  ///< Instead of those by phase.
  BoxEdits edits_;
  std::unique_ptr<Equipment<Real>> equipment_;
  Index step_ = 0;
};

template <class Real>
std::unique_ptr<Simulation> make_leapfrog(const Job& job, const Method& method) {
  std::unique_ptr<Leapfrog<Real>> simulation;
  job.communicator.agree([&] { simulation = std::make_unique<Leapfrog<Real>>(job, method); });
  simulation->tune(method);
  return simulation;
}

}  // namespace

std::unique_ptr<Simulation> make_simulation(const Job& job, const Method& method) {
  return job.scenario.precision == Precision::float32 ? make_leapfrog<float>(job, method)
                                                      : make_leapfrog<double>(job, method);
}

}  // namespace undula
