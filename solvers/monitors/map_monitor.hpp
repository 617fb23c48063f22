#pragma once

#include "solvers/monitors/sampling/channel.hpp"
#include "solvers/monitors/spectra/source_spectrum.hpp"
#include "solvers/monitors/spectra/witnesses.hpp"

namespace undula {

/// Sums a run up at each point, on the device: a field's peak, its root mean square, or its
/// complex amplitudes at some frequencies.
template <class Real>
class MapMonitor final : public Monitor {
 public:
  MapMonitor(const Context& context, const Observable<Real>& observable, MonitorRequest request,
             const Source& first_source);

  void connect(Sink& sink) override;
  bool looks_at(Index step) const override {
    return any_integrates(channels_) ||
           (step >= request_.first_step && any_sampled_at(channels_, step, request_.every));
  }
  void list_runs(std::vector<Index>& runs) const override { list_runs_of(channels_, runs); }
  void observe(Index step) override;
  void observe_last(Index step) override;
  void read_transforms(TransformReading& reading, Yardstick& yardstick) override;
  Ringing* ringing() override { return &spectrum_.ringing(); }
  double try_closing(const TransformReading& reading, const Yardstick& yardstick) override {
    return spectrum_.ringing().try_closing(reading, yardstick, amend_sum);
  }
  Index steps_beyond(Index last_step) const override { return spectrum_.ringing().steps_beyond(last_step); }
  bool waiting() const override { return any_waiting(channels_); }
  void complete() override;
  void flush() override;
  void finish() override;
  void pull_back(const Cotangents& cotangents, Index last_step, Pullback& pullback) const override;
  void keep_state(Archive& archive, const std::string& name, Index step) override;

 private:
  void record(Index step);
  void accumulate_complete_records();
  /// What turns a running transform into an amplitude.
  std::complex<double> scale_at(Index frequency, bool of_means) const;
  void write_statistic(std::size_t channel_number);
  void write_transform(std::size_t channel_number);

  Context context_;
  MonitorRequest request_;
  const Source& reference_;
  std::vector<Channel<Real>> channels_;
  std::vector<Buffer<double>> totals_;
  std::vector<Witnesses<Real>> witnesses_;  ///< One for each channel, or none.
  SourceSpectrum spectrum_;
  Index records_ = 0;
  Index recorded_step_ = 0;  ///< The latest.
  Sink* sink_ = nullptr;
  int id_ = 0;
};

}  // namespace undula
