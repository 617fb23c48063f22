#include "solvers/engine/simulation.hpp"

#include "solvers/core/overloaded.hpp"
#include "solvers/engine/catalogue.hpp"
#include "solvers/engine/source_set.hpp"
#include "solvers/engine/subdomain.hpp"
#include "solvers/engine/watchdog.hpp"
#include "solvers/monitors/energy_monitor.hpp"
#include "solvers/monitors/field_monitor.hpp"
#include "solvers/parallel/halo_exchange.hpp"

namespace undula {
namespace {

template <class Real>
class Leapfrog final : public Simulation, private Observable<Real> {
 public:
  /// Does not communicate, so that a failure on one rank can be agreed on.
  Leapfrog(const Job& job, StateLayout layout, const PackedCoefficients<Real>& medium, bool in_place)
      : job_(job),
        layout_(std::move(layout)),
        subdomain_(job, layout_, medium, in_place),
        kernels_(make_kernels<Real>(job.scenario, job.backend)),
        halos_(job.backend, job.communicator, job.decomposition, layout_.field.frame, layout_.arrays),
        early_sources_(job, layout_, medium, true),
        late_sources_(job, layout_, medium, false),
        watchdog_(job, *this) {
    for (const MonitorRequest& request : job.scenario.monitors) monitors_.push_back(make_monitor(request));
  }

  void connect(Sink& sink) {
    for (auto& monitor : monitors_) monitor->connect(sink);
  }

  Index step() const override { return step_; }

  std::vector<int> idle_sources() const override {
    std::vector<double> reached;
    for (std::size_t n = 0; n < job_.scenario.sources.size(); ++n) {
      reached.push_back(early_sources_.reached()[n] || late_sources_.reached()[n] ? 1 : 0);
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
      for (auto& monitor : monitors_) monitor->observe(step_);
      take_step();
      watchdog_.after_step(++step_);
    }
  }

  void flush() override {
    for (auto& monitor : monitors_) monitor->flush();
  }

  void finish() override {
    watchdog_.look(step_);
    for (auto& monitor : monitors_) monitor->observe(step_);
    if (std::any_of(monitors_.begin(), monitors_.end(), [](auto& monitor) { return monitor->waiting(); }))
      take_step();
    flush();
  }

 private:
  /// Sources go in between steps, so kernels need not know of them. That is exact: a half-step reads
  /// the field that it advances only to add to it.
  void take_step() {
    early_sources_.inject(step_, subdomain_.state());
    kernels_->advance(subdomain_.next_sweep());
    subdomain_.stepped();
    halos_.refresh(subdomain_.state());
    late_sources_.inject(step_, subdomain_.state());
    for (auto& monitor : monitors_) monitor->complete();
  }

  std::unique_ptr<Monitor> make_monitor(const MonitorRequest& request) {
    Observable<Real>& observable = *this;
    Series series = series_of(job_.scenario, job_.physics, request);
    return std::visit(
        Overloaded{[&](const TotalEnergy&) -> std::unique_ptr<Monitor> {
                     return std::make_unique<EnergyMonitor<Real>>(job_, observable, std::move(series));
                   },
                   [&](const auto& points) -> std::unique_ptr<Monitor> {
                     return std::make_unique<FieldMonitor<Real>>(job_, observable, std::move(series), points);
                   }},
        request.quantity);
  }

  const Layout& layout() const override { return layout_.field; }
  const Real* field(int slot) const override { return subdomain_.state() + slot * layout_.field.size; }

  void measure_energy(double* terms) override {
    kernels_->sum_energy(subdomain_.current_sweep(), subdomain_.cell_shares(), terms);
    early_sources_.measure_overlap(step_, subdomain_.state(), terms + 1);
  }

  Job job_;
  StateLayout layout_;
  Subdomain<Real> subdomain_;
  std::unique_ptr<Kernels<Real>> kernels_;
  HaloExchange<Real> halos_;
  SourceSet<Real> early_sources_;
  SourceSet<Real> late_sources_;
  Watchdog<Real> watchdog_;
  std::vector<std::unique_ptr<Monitor>> monitors_;
  Index step_ = 0;
};

template <class Real>
std::unique_ptr<Simulation> start(const Job& job, bool in_place, Sink& sink) {
  std::unique_ptr<Leapfrog<Real>> simulation;
  job.communicator.agree([&] {
    const StateLayout layout(job.scenario.grid, job.physics,
                             job.decomposition.stored(job.communicator.rank()), job.backend.granule());
    simulation = std::make_unique<Leapfrog<Real>>(
        job, layout, paint<Real>(job.scenario, layout.field, job.physics.coefficient_rule()),
        in_place || job.backend.on_host());
    job.backend.synchronize();
  });
  simulation->connect(sink);
  return simulation;
}

}  // namespace

std::unique_ptr<Simulation> start_simulation(const Job& job, bool in_place, Sink& sink) {
  return job.scenario.precision == Precision::float32 ? start<float>(job, in_place, sink)
                                                      : start<double>(job, in_place, sink);
}

}  // namespace undula
