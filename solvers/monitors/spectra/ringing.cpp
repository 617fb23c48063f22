#include "solvers/monitors/spectra/ringing.hpp"

#include <algorithm>
#include <numeric>

#include "solvers/core/constants.hpp"
#include "solvers/numerics/signals/harmonic_inversion.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/wavelengths.hpp"

namespace undula {
namespace {

/// In nepers over the whole of a trace, at the pace of its second half.
double late_fall_of(std::span<const double> trace) {
  const std::size_t quarter = trace.size() / 4;
  const auto energy_of = [](std::span<const double> part) {
    return std::inner_product(part.begin(), part.end(), part.begin(), 0.0);
  };
  const double last = energy_of(trace.last(quarter));
  return last > 0 ? 2 * std::log(energy_of(trace.last(2 * quarter).first(quarter)) / last) : kInfinity;
}

}  // namespace

Ringing::Ringing(const Scenario& scenario, const MonitorRequest& request, std::vector<double> turns)
    : every_(request.every), turns_(std::move(turns)), may_end_early_(scenario.may_end_early()) {
  constexpr double kPeriodsBeforeListening = 10;
  constexpr double kPeriodsBeforeTrying = 60;
  constexpr double kMostPeriods = 30'000;
  constexpr double kSamplesInPeriod = 5;
  // A job with a duration listens too, since it may be resumed without. The window has no gradient.
  if (turns_.empty() || !scenario.follows_convergence() || scenario.gradient) return;
  const double highest = std::max(scenario.band.high, std::ranges::max(request.frequencies));
  stride_ =
      std::max<Index>(static_cast<Index>(1 / (kSamplesInPeriod * highest * scenario.time_step)) / every_, 1);
  const auto steps_in = [&](double time) {
    return static_cast<Index>(std::min(time / scenario.time_step, 1e15));
  };
  const double period = 1 / scenario.band.peak;
  const Index quiet =
      steps_in(end_of(scenario.sources) + crossing_time(scenario) + kPeriodsBeforeListening * period);
  first_step_ = round_up(std::max(quiet, request.first_step), every_);
  first_try_ = first_step_ + steps_in(kPeriodsBeforeTrying * period);
  last_step_ = first_step_ + steps_in(kMostPeriods * period);
}

void Ringing::hear(std::size_t trace, Index step, double value) {
  const auto record = static_cast<std::size_t>(records_before(step));
  traces_.resize(std::max(traces_.size(), trace + 1));
  traces_[trace].resize(std::max(traces_[trace].size(), record + 1));
  traces_[trace][record] += value;
}

std::optional<ClosingWindow> Ringing::window_for(Index records) const {
  constexpr std::size_t kTracesFitted = 4;
  constexpr double kLinesBesideBand = 24;
  constexpr double kNepersToBeWorthIt = 4;
  constexpr double kNepersToHaveGone = 16;
  constexpr double kLeastAmplitude = 1e-7;
  const auto stride = static_cast<double>(stride_);
  const auto heard = static_cast<double>(records);
  std::vector<std::vector<double>> mixed(std::min(kTracesFitted, traces_.size()),
                                         std::vector<double>(divide_up(records, stride_)));
  for (std::size_t n = 0; n < traces_.size(); ++n) {
    double peak = 0;
    for (const double value : traces_[n]) peak = std::max(peak, std::abs(value));
    for (Index record = 0; record < std::ssize(traces_[n]) && record < records && peak > 0; record += stride_)
      mixed[n % kTracesFitted][record / stride_] += traces_[n][record] / peak;
  }
  if (mixed.empty()) return std::nullopt;
  std::vector<double> turns = turns_;
  for (double& turn : turns) turn *= static_cast<double>(every_);
  const auto [lowest, highest] = std::ranges::minmax(turns);
  const double margin = kLinesBesideBand * 2 * kPi / heard;
  const std::vector<std::span<const double>> spans(mixed.begin(), mixed.end());
  std::vector<std::complex<double>> resonances;
  double least_fall = kInfinity;
  for (const Harmonic& tone : harmonics_of(spans, {stride * std::max(lowest - margin, lowest / 4),
                                                   std::min(stride * (highest + margin), 0.95 * kPi)})) {
    const double fall = -tone.turn.imag() / stride * heard;
    const auto is_heard = [](const std::complex<double>& amplitude) {
      return std::abs(amplitude) > kLeastAmplitude;
    };
    if (fall > kNepersToHaveGone || std::ranges::none_of(tone.amplitudes, is_heard)) continue;
    resonances.push_back(tone.turn / stride);
    least_fall = std::min(least_fall, fall);
  }
  // A wave at its cut-off lingers as a power of time, though each tone that fits it falls fast.
  for (const std::span<const double> trace : spans) least_fall = std::min(least_fall, late_fall_of(trace));
  if (least_fall > kNepersToBeWorthIt) return std::nullopt;
  return ClosingWindow(std::move(resonances), std::move(turns), records / 2);
}

TransformReading Ringing::closed(TransformReading reading, const ClosingWindow& window, Index records,
                                 const Amend& amend) const {
  const Index first = records - window.records();
  for (std::size_t n = 0; n < traces_.size(); ++n) {
    if (traces_[n].empty()) continue;
    std::vector<std::complex<double>> gains = window.change_of(std::span(traces_[n]).subspan(first));
    for (std::size_t f = 0; f < gains.size(); ++f)
      gains[f] *= std::polar(1.0, turns_[f] * static_cast<double>(first_step_ + first * every_));
    amend(reading, n, gains);
  }
  return reading;
}

double Ringing::try_closing(const TransformReading& reading, const Yardstick& yardstick, const Amend& amend) {
  if (!listens_at(reading.step) || reading.step < first_try_) return kInfinity;
  const Index records = records_before(reading.step);
  const Index fewer = 3 * records / 4;
  window_ = window_for(records);
  const std::optional<ClosingWindow> earlier = window_ ? window_for(fewer) : std::nullopt;
  if (!earlier) return kInfinity;
  return error_ = error_between(closed(reading, *window_, records, amend),
                                closed(reading, *earlier, fewer, amend), yardstick);
}

std::vector<std::complex<double>> Ringing::factors_at(Index step) const {
  if (closing_step_ < 0 || step < closing_step_) return {};
  return window_->factors_at((step - round_up(closing_step_, every_)) / every_);
}

void Ringing::keep_state(Archive& archive, const std::string& name, Index step) {
  if (step <= first_step_) return;
  std::size_t count = traces_.size();
  archive.common(name + "ringing/traces", &count);
  traces_.resize(count);
  for (std::size_t n = 0; n < count; ++n) {
    std::size_t records = traces_[n].size();
    archive.common(name + "ringing/records" + std::to_string(n), &records);
    traces_[n].resize(records);
    archive.common(name + "ringing/trace" + std::to_string(n), traces_[n].data(), std::ssize(traces_[n]));
  }
  archive.common(name + "ringing/closing_step", &closing_step_);
  archive.common(name + "ringing/error", &error_);
  if (!archive.loading()) return;
  // A run that has since been given a duration goes on instead.
  if (!may_end_early_) closing_step_ = -1;
  if (closing_step_ == step) window_ = window_for(records_before(step));
}

}  // namespace undula
