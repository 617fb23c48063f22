#pragma once

#include "solvers/monitors/spectra/source_spectrum.hpp"
#include "solvers/monitors/traces/trace_monitor.hpp"

namespace undula {

Series series_of_emission(const Scenario& scenario, const MonitorRequest& request);

/// Works out the power of point sources as -Re(E J* + H M*) / 2. A probe reads a field by the weights that a
/// source drives it with, so that is the very power which the grid receives.
///
/// Nearly all of a dipole's own field follows its charge and does no work. So the changes of the field are
/// transformed, and not the field: that part then cancels in a run of any length, even if a charge stays.
template <class Real>
class EmissionMonitor final : public TraceMonitor<Real> {
 public:
  EmissionMonitor(const Context& context, const Observable<Real>& observable, const MonitorRequest& request);

  void read_transforms(TransformReading& reading, Yardstick& yardstick) override;
  Ringing* ringing() override { return &spectrum_.ringing(); }
  double try_closing(const TransformReading& reading, const Yardstick& yardstick) override;
  Index steps_beyond(Index last_step) const override { return spectrum_.ringing().steps_beyond(last_step); }
  void finish() override;
  void keep_state(Archive& archive, const std::string& name, Index step) override;

 private:
  using Transforms = std::vector<std::complex<double>>;

  /// One field at the sources that share a signal.
  struct Term {
    std::size_t variable = 0;
    const Source* source = nullptr;                         ///< The first of them.
    std::vector<std::pair<std::size_t, double>> weights{};  ///< By point.
    Transforms of_changes{};
    Transforms of_signal{};
    double last = 0;
    double peak = 0;  ///< Of the field at any of them.
    Index records = 0;
  };

  void take_record(std::size_t variable, std::span<const double> values) override;

  /// The transform of a term's signal, as that of the waveform is without the mean over two steps.
  std::complex<double> signal_of(const Term& term, std::size_t frequency) const;
  /// What a term adds to the next, if its field's changes have some transform.
  std::complex<double> work_of(const Term& term, std::size_t frequency,
                               std::complex<double> of_changes) const;
  /// The complex power, times the squared magnitude of the first source's transform.
  std::complex<double> work_at(std::size_t frequency) const;
  /// Of the power, among the sums of a reading.
  std::size_t place_in_reading(std::size_t frequency) const;
  /// The power in an unbounded medium, by frequency.
  std::vector<double> unbounded_power() const;

  SourceSpectrum spectrum_;  ///< For its windows.
  Transforms delays_;        ///< What one step does to a transform, by frequency.
  std::vector<Term> terms_;
  std::vector<std::size_t> term_of_emitter_;
};

}  // namespace undula
