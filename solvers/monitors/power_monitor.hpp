#pragma once

#include <vector>

#include "solvers/monitors/sampling/channel.hpp"

namespace undula {

/// Sums up, at each point of a lattice, the power that sound carries past or leaves as heat. For a sine that
/// is a mean under a Hann window, and for a pulse an integral.
template <class Real>
class PowerMonitor final : public Monitor {
 public:
  /// The request must outlive it.
  PowerMonitor(const Context& context, const Observable<Real>& observable, const MonitorRequest& request);

  void connect(Sink& sink) override;
  bool looks_at(Index step) const override {
    return step >= request_.first_step && any_sampled_at(channels_, step, request_.every);
  }
  void list_runs(std::vector<Index>& runs) const override { list_runs_of(channels_, runs); }
  void observe(Index step) override;
  bool waiting() const override { return any_waiting(channels_); }
  void complete() override;
  void flush() override {}
  void finish() override;
  void keep_state(Archive& archive, const std::string& name, Index step) override;

 private:
  /// See Dissipate::moduli.
  std::vector<Real> moduli_at_points() const;
  double weight_of(Index step) const;
  void add_if_complete();

  Context context_;
  const MonitorRequest& request_;
  bool is_steady_;
  std::vector<Channel<Real>> channels_;  ///< The pressure, and then the velocities or what shocks lose.
  std::vector<Buffer<double>> totals_;   ///< By variable.
  Buffer<Real> moduli_;
  Buffer<double> mechanisms_;  ///< See Dissipate::state.
  double weight_ = 0;          ///< Of the record at hand.
  Sink* sink_ = nullptr;
  int id_ = 0;
};

}  // namespace undula
