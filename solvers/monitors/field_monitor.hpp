#pragma once

#include "solvers/monitors/gauge_sink.hpp"
#include "solvers/monitors/sampling/channel.hpp"
#include "solvers/monitors/sampling/resampler.hpp"
#include "solvers/monitors/sampling/trace_warp.hpp"
#include "solvers/monitors/sampling/trace_watch.hpp"

namespace undula {

/// Records fields over time at points: a probe's list of them, or a snapshot's lattice. Gauges are a probe
/// whose traces are summed on their way to the sink.
template <class Real>
class FieldMonitor final : public Monitor {
 public:
  FieldMonitor(const Context& context, const Observable<Real>& observable, const MonitorRequest& request);

  void connect(Sink& sink) override;
  bool looks_at(Index step) const override {
    return any_integrates(channels_) || any_sampled_at(channels_, step, looks_every_);
  }
  void list_runs(std::vector<Index>& runs) const override { list_runs_of(channels_, runs); }
  void observe(Index step) override;
  void observe_last(Index step) override;
  bool waiting() const override { return any_waiting(channels_); }
  void complete() override;
  Index steps_beyond(Index last_step) const override;
  std::optional<TraceLevels> trace_levels(const std::array<double, 2>& peaks) override;
  void flush() override;
  void finish() override;
  void pull_back(const Cotangents& cotangents, Index last_step, Pullback& pullback) const override;
  void keep_state(Archive& archive, const std::string& name, Index step) override;

 private:
  /// See TimeWarp::Timing.
  double image_of(const Channel<Real>& channel) const;
  std::optional<ResamplingFilter> filter_of(const Channel<Real>& channel) const;
  TimeWarp warp_of(const Channel<Real>& channel) const;
  /// How many samples past those at a step the warp needs.
  Index margin_at(Index step) const;
  /// Hands a channel's complete records on.
  void write(std::size_t variable, bool last);

  Context context_;
  MonitorRequest request_;
  Series series_;
  Index looks_every_;
  double steps_in_sample_;  ///< After any resampling.
  Index records_;           ///< That the shot will have, as far as that is known.
  std::vector<Channel<Real>> channels_;
  std::optional<ResamplingFilter> filter_;
  std::vector<Resampler<Real>> resamplers_;  ///< One for each channel, or none.
  std::vector<TraceWatch<Real>> watches_;    ///< Likewise.
  std::vector<TraceWarp<Real>> warps_;       ///< Likewise.
  std::optional<GaugeSink<Real>> gauge_sink_;
  Sink* sink_ = nullptr;
  int id_ = 0;
};

}  // namespace undula
