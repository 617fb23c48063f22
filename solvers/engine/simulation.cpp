#include "solvers/engine/simulation.hpp"

#include "solvers/engine/catalogue.hpp"
#include "solvers/engine/layer_friction.hpp"
#include "solvers/engine/source_set.hpp"
#include "solvers/engine/subdomain.hpp"
#include "solvers/engine/wall_images.hpp"
#include "solvers/engine/watchdog.hpp"
#include "solvers/monitors/energy_monitor.hpp"
#include "solvers/monitors/field_monitor.hpp"
#include "solvers/monitors/map_monitor.hpp"
#include "solvers/parallel/halo_exchange.hpp"

namespace undula {
namespace {

/// The sources and monitors of one shot.
template <class Real>
struct Equipment {
  Equipment(const Job& job, const StateLayout& layout, Observable<Real>& observable, Index shot)
      : acquisition(job.scenario.acquisition_of(shot)),
        early_sources(job, layout, acquisition.sources, true),
        late_sources(job, layout, acquisition.sources, false),
        watchdog(job, observable, acquisition.sources) {
    for (const MonitorRequest& request : acquisition.monitors) {
      if (request.kind == MonitorKind::energy) {
        monitors.push_back(std::make_unique<EnergyMonitor<Real>>(
            job, observable, series_of(job.scenario, job.physics, request)));
      } else if (request.kind == MonitorKind::probe || request.kind == MonitorKind::snapshot) {
        monitors.push_back(std::make_unique<FieldMonitor<Real>>(job, observable, request));
      } else {
        const Source reference = acquisition.sources.empty() ? Source{} : acquisition.sources.front();
        monitors.push_back(std::make_unique<MapMonitor<Real>>(job, observable, request, reference));
      }
    }
  }

  Acquisition acquisition;
  SourceSet<Real> early_sources;
  SourceSet<Real> late_sources;
  Watchdog<Real> watchdog;
  std::vector<std::unique_ptr<Monitor>> monitors;
};

template <class Real>
class Leapfrog final : public Simulation, private Observable<Real> {
 public:
  /// Does not communicate, so that a failure on one rank can be agreed on.
  Leapfrog(const Job& job, bool in_place)
      : job_(job),
        layout_(job.scenario.grid, job.physics, job.decomposition.stored(job.communicator.rank()),
                job.backend.granule()),
        subdomain_(job, layout_, in_place),
        kernels_(make_kernels<Real>(job.scenario.physics, job.physics, job.backend)),
        friction_(job, layout_) {
    for (const Phase& phase : job.physics.stepping().phases) {
      halos_.emplace_back(job.backend, job.communicator, job.decomposition, layout_.field.frame,
                          layout_.changed_by(phase));
      images_.emplace_back(job, layout_, phase);
    }
  }

  void begin(Index shot, Sink& sink) override {
    job_.communicator.agree([&] {
      equipment_.reset();
      equipment_ =
          std::make_unique<Equipment<Real>>(job_, layout_, static_cast<Observable<Real>&>(*this), shot);
      subdomain_.clear();
      job_.backend.synchronize();
    });
    for (auto& monitor : monitors()) monitor->connect(sink);
    step_ = 0;
  }

  Index step() const override { return step_; }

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
    for (const Index end = step_ + steps; step_ < end;) {
      for (auto& monitor : monitors()) monitor->observe(step_);
      take_step(step_);
      equipment_->watchdog.after_step(++step_);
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
      kernels_->advance(subdomain_.next_sweep(), n);
      if (n + 1 == std::ssize(phases)) {
        subdomain_.stepped();
        equipment_->late_sources.inject(step, subdomain_.field(0));
      }
      halos_[n].refresh(phases[n].in_layer_memory ? subdomain_.state() : subdomain_.field(0));
      images_[n].refresh(subdomain_.field(0));
    }
    for (auto& monitor : monitors()) monitor->complete();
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
  LayerFriction friction_;
  std::vector<HaloExchange<Real>> halos_;  ///< By phase, as are the images.
  std::vector<WallImages> images_;
  std::unique_ptr<Equipment<Real>> equipment_;
  Index step_ = 0;
};

}  // namespace

std::unique_ptr<Simulation> make_simulation(const Job& job, bool in_place) {
  in_place = in_place || !holds_two_copies(job.physics, job.backend.on_host());
  std::unique_ptr<Simulation> simulation;
  job.communicator.agree([&] {
    if (job.scenario.precision == Precision::float32) {
      simulation = std::make_unique<Leapfrog<float>>(job, in_place);
    } else {
      simulation = std::make_unique<Leapfrog<double>>(job, in_place);
    }
  });
  return simulation;
}

}  // namespace undula
