#pragma once

#include "solvers/backends/buffer.hpp"
#include "solvers/monitors/monitor.hpp"
#include "solvers/monitors/spectra/analysis.hpp"
#include "solvers/monitors/spectra/source_spectrum.hpp"
#include "solvers/monitors/spectra/witnesses.hpp"

namespace undula {

/// Keeps running transforms of the fields on an analysis' patches, on the device, and hands them to it at the
/// end.
template <class Real>
class SpectralMonitor final : public Monitor {
 public:
  /// The request and the source must outlive it.
  SpectralMonitor(const Context& context, const Observable<Real>& observable, const MonitorRequest& request,
                  const Source& source);

  void connect(Sink& sink) override;
  bool looks_at(Index step) const override {
    return step >= request_.first_step && step % request_.every == 0;
  }
  void observe(Index step) override;
  void observe_last(Index step) override;
  void read_transforms(TransformReading& reading, Yardstick& yardstick) override;
  Ringing* ringing() override { return &spectrum_.ringing(); }
  double try_closing(const TransformReading& reading, const Yardstick& yardstick) override {
    return spectrum_.ringing().try_closing(reading, yardstick, amend_sum);
  }
  Index steps_beyond(Index last_step) const override { return spectrum_.ringing().steps_beyond(last_step); }
  void flush() override;
  void finish() override;
  void pull_back(const Cotangents& cotangents, Index last_step, Pullback& pullback) const override;
  void keep_state(Archive& archive, const std::string& name, Index step) override;

 private:
  Index frequencies() const { return std::ssize(request_.frequencies); }
  /// Of one of all the patches' points, among those of this rank.
  std::optional<Index> place_here(Index number) const;
  void record(Index step);
  /// To the running transforms.
  void add_records();
  const double* totals() const { return reinterpret_cast<const double*>(totals_.data()); }
  /// What turns the transforms of E and of H into amplitudes at the same time.
  std::array<Complex, 2> scales_at(Index frequency) const;
  std::vector<double> power() const;
  std::vector<Complex> amplitudes() const;
  SurfaceFields surface_fields(bool with_amplitudes) const;

  Context context_;
  const Observable<Real>& observable_;
  const MonitorRequest& request_;
  const Source& reference_;
  Analysis analysis_;
  SourceSpectrum spectrum_;
  std::vector<PatchPiece> pieces_;
  Buffer<typename Gather<Real>::Pair> pairs_;  ///< For E and for H, of each point in turn.
  Buffer<double> areas_;                       ///< Times what the point counts for in the power.
  Buffer<Real> records_;
  std::vector<Complex> phasors_;  ///< Of the records that have yet to be added.
  Buffer<Complex> phasors_on_device_;
  Buffer<Complex> totals_;
  std::vector<Witnesses<Real>> witnesses_;  ///< Of E and of H, or none.
  Sink* sink_ = nullptr;
  int id_ = 0;
};

/// What one takes on the rank that owns some points.
double bytes_of_transforms(const Scenario& scenario, const MonitorRequest& request, const Box& owned);

}  // namespace undula
