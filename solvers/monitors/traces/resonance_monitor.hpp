#pragma once

#include "solvers/monitors/traces/trace_monitor.hpp"

namespace undula {

Series series_of_resonances(const Physics& physics, const MonitorRequest& request);

/// Keeps its traces whole, and at the end lists the decaying tones that they hold.
template <class Real>
class ResonanceMonitor final : public TraceMonitor<Real> {
 public:
  ResonanceMonitor(const Context& context, const Observable<Real>& observable, const MonitorRequest& request)
      : TraceMonitor<Real>(context, observable, request), records_(request.fields.size()) {}

  void finish() override;
  void keep_state(Archive& archive, const std::string& name, Index step) override;

 private:
  void take_record(std::size_t variable, std::span<const double> values) override {
    for (const double value : values) records_[variable].push_back(static_cast<Real>(value));
  }

  std::vector<std::vector<Real>> records_;  ///< By field, then record and point.
};

}  // namespace undula
