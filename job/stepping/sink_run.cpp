#include "job/stepping/sink_run.hpp"

#include "job/stepping/stepper.hpp"
#include "job/verdict.hpp"
#include "solvers/monitors/memory_sink.hpp"

namespace undula {
namespace {

/// Passes all records on, and keeps a copy of the S-parameters to check them.
class NetworkCopier final : public Sink {
 public:
  NetworkCopier(Sink& sink, const Scenario& scenario) : sink_(sink), scenario_(scenario) {
    sink.begin_job(scenario);
    if (std::ranges::any_of(scenario.monitors,
                            [&](const auto& monitor) { return is_whole_network(scenario, monitor); }))
      networks_.emplace().begin_job(scenario);
  }

  void begin_shot(Index shot) override {
    sink_.begin_shot(shot);
    if (networks_) networks_->begin_shot(shot);
    ids_.clear();
  }

  std::vector<NetworkCheck> check_networks(const Communicator& world) {
    std::vector<NetworkCheck> checks;
    if (networks_) networks_->share(world);
    for (const MonitorRequest& monitor : scenario_.monitors) {
      if (!is_whole_network(scenario_, monitor)) continue;
      std::vector<std::complex<double>> by_shot;
      for (Index shot = 0; shot < scenario_.runs(); ++shot) {
        const std::vector<double> parts = networks_->values(shot).at(monitor.name + "/s");
        for (std::size_t n = 0; n < parts.size(); n += 2) by_shot.emplace_back(parts[n], parts[n + 1]);
      }
      const Network network = network_of(scenario_, monitor, by_shot);
      checks.push_back({monitor.name, "", network.largest_gain(), network.largest_asymmetry()});
    }
    return checks;
  }

  int declare(Series series) override {
    if (networks_) networks_->declare(series);
    ids_.push_back(sink_.declare(std::move(series)));
    return static_cast<int>(ids_.size()) - 1;
  }

  void append(int series, int variable, Index records, const Slab& slab, const void* values) override {
    if (is_whole_network(scenario_, scenario_.monitors[series]))
      networks_->append(series, variable, records, slab, values);
    sink_.append(ids_[series], variable, records, slab, values);
  }

  // No network comes this way.
  void append_from_device(int series, int variable, Index records, const Slab& slab,
                          const DeviceBytes& values) override {
    sink_.append_from_device(ids_[series], variable, records, slab, values);
  }

 private:
  Sink& sink_;
  const Scenario& scenario_;
  std::vector<int> ids_;  ///< By which that sink knows each monitor's series.
  std::optional<MemorySink> networks_;
};

class SinkKeeper final : public Keeper {
 public:
  explicit SinkKeeper(Sink& sink) : sink_(sink) {}

  Sink& begin_shot(Index shot) override {
    sink_.begin_shot(shot);
    return sink_;
  }

 private:
  Sink& sink_;
};

/// For records that have been handed over before.
class Discarder final : public Sink {
 public:
  int declare(Series /*series*/) override { return 0; }
  void append(int /*series*/, int /*variable*/, Index /*records*/, const Slab& /*slab*/,
              const void* /*values*/) override {}
  void append_from_device(int /*series*/, int /*variable*/, Index /*records*/, const Slab& /*slab*/,
                          const DeviceBytes& /*values*/) override {}
};

}  // namespace

void refuse_keys_that_need_a_folder(LoadedConfig& config) {
  const auto refuse = [](const Cursor& in, const std::string& key) {
    in[key].error(key + ": this needs an output folder; give the run one, or leave the key out");
  };
  if (config.checkpoint()) refuse(config.root(), "checkpoint");
  if (config.insitu()) refuse(config.root(), "insitu");
  if (config.compression() > 0) refuse(config.root()["output"], "compression");
  for (const MonitorRequest& monitor : config.scenario().monitors) {
    if (monitor.segy) refuse(config.root()["monitors"][monitor.name], "segy");
  }
  config.throw_errors();
}

Summary run_into_sink(PlacedJob& job, Sink& sink, const Stopwatch& clock) {
  NetworkCopier copier(sink, job.scenario);
  SinkKeeper keeper(copier);
  job.announce_placement();
  job.set_up(keeper, 0);
  job.announce_set_up();
  Summary summary = job.first_summary();
  summary.setup_seconds = job.world.max(clock.seconds());

  const TimeSheet stepping([] { return 0.0; });
  Stepper stepper(job, keeper, {});
  summary.end_with(stepper.run());
  stepper.account(summary, stepping, 0);
  if (summary.status == "finished") {
    summary.networks = copier.check_networks(job.world);
    judge_results(job.config, summary);
  }
  job.pass_on_warnings();
  summary.warnings = job.observer.take_warnings();
  return summary;
}

std::optional<Gradient> catch_up_on_gradient(PlacedJob& job) {
  Discarder discarder;
  SinkKeeper keeper(discarder);
  Stepper stepper(job, keeper, {});
  return stepper.catch_up() == StopCause::none ? stepper.take_gradient() : std::nullopt;
}

}  // namespace undula
