#pragma once

#include <complex>

#include "solvers/core/archive.hpp"
#include "solvers/monitors/spectra/ringing.hpp"
#include "solvers/numerics/signals/stepped_waveform.hpp"

namespace undula {

/// The weights of a monitor's running transforms, and the same transforms of the waveform that it is relative
/// to.
class SourceSpectrum {
 public:
  /// The scenario and the request must outlive it.
  SourceSpectrum(const Scenario& scenario, const MonitorRequest& request,
                 std::shared_ptr<const Waveform> waveform);

  /// Call it at every step that is due a record, also before the monitor starts.
  void observe(Index step);
  /// The same at the step where a shot ends. Returns whether that step needs a record.
  bool observe_last(Index step);
  /// The taper of a sine's transforms at a step; 1 for a pulse.
  double window_at(Index step) const;

  /// What the record of that step is multiplied by, for each frequency.
  const std::vector<std::complex<double>>& phasors() const { return phasors_; }
  /// The frequency at which the steps act as the true waves do at one of the monitor's.
  double stepped_frequency(std::size_t frequency) const;
  std::complex<double> at(Index frequency) const { return of_source_[frequency]; }

  /// What the fields are multiplied by if they stay as they are from a step on, for ever. That is so for the
  /// field of a charge that the sources have left; where they leave none, these are zeros.
  std::vector<std::complex<double>> tail_from(Index step) const;
  /// What turns a transform into the field that the waveform's peak would drive at its frequency.
  std::vector<double> scales() const;

  Ringing& ringing() { return ringing_; }
  const Ringing& ringing() const { return ringing_; }

  /// Returns false if the transforms are to start afresh, since their window has moved with the end of the
  /// run.
  bool keep_state(Archive& archive, const std::string& name, Index step);

 private:
  bool steady() const { return !of_source_.empty() && std::holds_alternative<Sine>(*waveform_); }

  const Scenario& scenario_;
  const MonitorRequest& request_;
  std::shared_ptr<const Waveform> waveform_;
  std::optional<SteppedWaveform> stepped_;  ///< If the job warps time.
  bool leaves_a_charge_;
  std::vector<std::complex<double>> phasors_;
  std::vector<std::complex<double>> of_source_;
  Ringing ringing_;
};

}  // namespace undula
