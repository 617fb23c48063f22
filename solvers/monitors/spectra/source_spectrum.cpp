#include "solvers/monitors/spectra/source_spectrum.hpp"

#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/numerics/signals/signal.hpp"

namespace undula {

namespace {

std::vector<double> turns_in_a_step(const Scenario& scenario, const MonitorRequest& request) {
  std::vector<double> turns;
  for (const double frequency : request.frequencies)
    turns.push_back(2 * kPi * scenario.time_step *
                    (scenario.warps_time() ? stepped_frequency(frequency, scenario.time_step) : frequency));
  return turns;
}

}  // namespace

SourceSpectrum::SourceSpectrum(const Scenario& scenario, const MonitorRequest& request,
                               std::shared_ptr<const Waveform> waveform)
    : scenario_(scenario),
      request_(request),
      waveform_(std::move(waveform)),
      leaves_a_charge_(!request.frequencies.empty() && static_field_is_magnetic(scenario).has_value()),
      phasors_(request.frequencies.size()),
      of_source_(request.frequencies.size()),
      ringing_(scenario, request, turns_in_a_step(scenario, request)) {
  if (scenario.warps_time() && !of_source_.empty())
    stepped_.emplace(std::make_shared<SourceWarp>(scenario, 0), *waveform_, 0);
}

double SourceSpectrum::stepped_frequency(std::size_t frequency) const {
  const double wanted = request_.frequencies[frequency];
  return stepped_ ? undula::stepped_frequency(wanted, scenario_.time_step) : wanted;
}

double SourceSpectrum::window_at(Index step) const {
  // A sine never dies away, so its ends are tapered; otherwise its negative frequency would leak in.
  const double along = static_cast<double>(step - request_.first_step) /
                       static_cast<double>(scenario_.steps - request_.first_step);
  return steady() ? square(std::sin(kPi * std::max(along, 0.0))) : 1;
}

void SourceSpectrum::observe(Index step) {
  // A pulse counts whole, even if it has left the source before the monitor starts.
  if (of_source_.empty() || (steady() && step < request_.first_step)) return;
  const double window = window_at(step);
  const double driven =
      stepped_ ? stepped_->at(step) : value_at(*waveform_, static_cast<double>(step) * scenario_.time_step);
  for (std::size_t f = 0; f < phasors_.size(); ++f) {
    phasors_[f] =
        std::polar(window, 2 * kPi * stepped_frequency(f) * static_cast<double>(step) * scenario_.time_step);
    // Each harmonic is measured against a sine of its own frequency.
    of_source_[f] += (scenario_.is_nonlinear ? std::sin(std::arg(phasors_[f])) : driven) * phasors_[f];
  }
  const std::vector<std::complex<double>> factors = ringing_.factors_at(step);
  for (std::size_t f = 0; f < factors.size(); ++f) phasors_[f] *= factors[f];
}

bool SourceSpectrum::observe_last(Index step) {
  const bool due = step % request_.every == 0;
  if (due) observe(step);
  if (!leaves_a_charge_ || ringing_.steps_beyond(step) > 0) return due;
  const std::vector<std::complex<double>> tail = tail_from(step + 1);
  for (std::size_t f = 0; f < phasors_.size(); ++f) phasors_[f] = (due ? phasors_[f] : 0) + tail[f];
  return true;
}

std::vector<std::complex<double>> SourceSpectrum::tail_from(Index step) const {
  std::vector<std::complex<double>> tail(phasors_.size());
  for (std::size_t f = 0; f < tail.size() && leaves_a_charge_; ++f) {
    const double turn = 2 * kPi * request_.frequencies[f] * scenario_.time_step;
    tail[f] = std::polar(1.0, turn * static_cast<double>(round_up(step, request_.every))) /
              (1.0 - std::polar(1.0, turn * static_cast<double>(request_.every)));
  }
  return tail;
}

std::vector<double> SourceSpectrum::scales() const {
  const double peak = peak_of(*waveform_);
  std::vector<double> scales;
  for (const std::complex<double>& value : of_source_)
    scales.push_back(value != 0.0 ? peak / std::abs(value) : 0);
  return scales;
}

bool SourceSpectrum::keep_state(Archive& archive, const std::string& name, Index step) {
  Index last_step = scenario_.steps;
  archive.common(name + "last_step", &last_step);
  if (steady() && last_step != scenario_.steps) {
    if (step <= request_.first_step) return false;
    throw InputError(fmt::format(
        "--resume: monitor '{}' tapers its transform from step {} to the end of the run, and cannot go back "
        "there from step {}; lengthen the run so that the window starts after that (a 'start' of your own "
        "never "
        "does), or begin again with --overwrite",
        request_.name, count_text(request_.first_step), count_text(step)));
  }
  ringing_.keep_state(archive, name, step);
  archive.common(name + "source", of_source_.data(), std::ssize(of_source_));
  return true;
}

}  // namespace undula
