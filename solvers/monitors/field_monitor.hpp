#pragma once

#include <optional>

#include "solvers/monitors/field_sampler.hpp"
#include "solvers/monitors/point_routing.hpp"

namespace undula {

/// Records fields at points: a probe's list of them, or a snapshot's lattice.
template <class Real>
class FieldMonitor final : public Monitor {
 public:
  FieldMonitor(const Job& job, const Observable<Real>& observable, Series series, const Probe& probe);
  FieldMonitor(const Job& job, const Observable<Real>& observable, Series series, const Snapshot& snapshot);

  void connect(Sink& sink) override;
  void observe(Index step) override;
  bool waiting() const override;
  void complete() override;
  void flush() override;

 private:
  struct Channel {
    FieldSampler<Real> sampler;
    Slab slab;
    std::optional<PointRouting> routing;
  };

  void write(std::size_t variable);

  const Communicator& communicator_;
  Series series_;
  std::vector<Channel> channels_;
  Sink* sink_ = nullptr;
  int id_ = 0;
};

}  // namespace undula
