#include "solvers/numerics/signals/signal.hpp"

#include <algorithm>
#include <complex>
#include <utility>

#include "solvers/core/constants.hpp"
#include "solvers/core/overloaded.hpp"
#include "solvers/numerics/signals/table_band.hpp"

namespace undula {
namespace {

double width_of(const Pulse& pulse) { return 1.5 / (kPi * (pulse.band[1] - pulse.band[0])); }
double middle_of(const Pulse& pulse) { return (pulse.band[0] + pulse.band[1]) / 2; }

double value(const Ricker& ricker, double time) {
  const double a = square(kPi * ricker.frequency * (time - delay_of(ricker)));
  return (1 - 2 * a) * std::exp(-a);
}

double value(const Gaussian& gaussian, double time) {
  const double bell = std::exp(-square((time - delay_of(gaussian)) / gaussian.sigma) / 2);
  return gaussian.normalize == Gaussian::Unit::area ? bell / (gaussian.sigma * std::sqrt(2 * kPi)) : bell;
}

double value(const Pulse& pulse, double time) {
  const double lag = time - delay_of(pulse);
  return std::sin(2 * kPi * middle_of(pulse) * lag) * std::exp(-square(lag / width_of(pulse)) / 2);
}

double value(const Sine& sine, double time) {
  const double periods = sine.frequency * time;
  const double envelope = periods < sine.ramp ? (1 - std::cos(kPi * periods / sine.ramp)) / 2 : 1;
  return time > 0 ? envelope * std::sin(2 * kPi * periods) : 0;
}

double value(const Burst& burst, double time) {
  const double periods = burst.frequency * (time - burst.delay);
  if (periods <= 0 || periods >= burst.cycles) return 0;
  const double window =
      burst.window == Burst::Window::hann ? square(std::sin(kPi * periods / burst.cycles)) : 1;
  return window * std::sin(2 * kPi * periods);
}

double value(const Tabulated& table, double time) {
  const std::optional<PlaceInTable> place = place_in(table, time);
  return place
             ? (1 - place->along) * table.values[place->after - 1] + place->along * table.values[place->after]
             : 0;
}

Band band(const Ricker& ricker) { return {0.2 * ricker.frequency, ricker.frequency, 2.2 * ricker.frequency}; }
Band band(const Pulse& pulse) { return {pulse.band[0], middle_of(pulse), pulse.band[1]}; }
Band band(const Sine& sine) { return {sine.frequency, sine.frequency, sine.frequency}; }

Band band(const Gaussian& gaussian) {
  // The spectrum peaks at 0 Hz; what it radiates, the spectrum of its slope, peaks here.
  const double peak = 1 / (2 * kPi * gaussian.sigma);
  return {0, peak, std::sqrt(2 * std::log(10.0)) * peak};
}

Band band(const Burst& burst) {
  // A rectangle's second side lobe is the last above a tenth.
  const double reach = (burst.window == Burst::Window::hann ? 1.65 : 2.7) * burst.frequency / burst.cycles;
  return {std::max(burst.frequency - reach, 0.1 * burst.frequency), burst.frequency, burst.frequency + reach};
}

Band band(const Tabulated& table) {
  return table.band_of_gather ? *table.band_of_gather : band_of_table(table);
}

/// Visits evenly spaced times of a waveform's span, with its value at each.
template <class Visit>
void for_each_sample(const Waveform& waveform, const Visit& visit) {
  const auto* table = std::get_if<Tabulated>(&waveform);
  const Index samples = std::max<Index>(4096, table != nullptr ? 4 * std::ssize(table->times) : 0);
  const auto [begin, end] = span_of(waveform);
  for (Index n = 0; n < samples; ++n) {
    const double time =
        std::lerp(std::max(begin, 0.0), end, (static_cast<double>(n) + 0.5) / static_cast<double>(samples));
    visit(time, value_at(waveform, time));
  }
}

}  // namespace

std::optional<PlaceInTable> place_in(const Tabulated& table, double time) {
  const double lag = time - table.delay;
  if (lag < table.times.front() || lag > table.times.back()) return std::nullopt;
  const auto after = std::upper_bound(table.times.begin(), table.times.end() - 1, lag) - table.times.begin();
  return PlaceInTable{after, (lag - table.times[after - 1]) / (table.times[after] - table.times[after - 1])};
}

double delay_of(const Ricker& ricker) { return ricker.delay.value_or(1.5 / ricker.frequency); }
double delay_of(const Gaussian& gaussian) { return gaussian.delay.value_or(6 * gaussian.sigma); }
double delay_of(const Pulse& pulse) { return pulse.delay.value_or(5 * width_of(pulse)); }

double value_at(const Waveform& waveform, double time) {
  return std::visit([time](const auto& kind) { return value(kind, time); }, waveform);
}

std::array<double, 2> span_of(const Waveform& waveform) {
  using Span = std::array<double, 2>;
  const auto around = [](double middle, double reach) { return Span{middle - reach, middle + reach}; };
  return std::visit(
      Overloaded{[&](const Ricker& ricker) { return around(delay_of(ricker), 1.2 / ricker.frequency); },
                 [&](const Gaussian& gaussian) { return around(delay_of(gaussian), 5 * gaussian.sigma); },
                 [&](const Pulse& pulse) { return around(delay_of(pulse), 5 * width_of(pulse)); },
                 [](const Sine&) {
                   return Span{0, kInfinity};
                 },
                 [](const Burst& burst) {
                   return Span{burst.delay, burst.delay + burst.cycles / burst.frequency};
                 },
                 [](const Tabulated& table) {
                   return Span{table.delay + table.times.front(), table.delay + table.times.back()};
                 }},
      waveform);
}

double peak_of(const Waveform& waveform) {
  double peak = 0;
  for_each_sample(waveform, [&](double /*time*/, double value) { peak = std::max(peak, std::abs(value)); });
  return peak;
}

double spectral_share_of(const Waveform& waveform, double frequency) {
  std::complex<double> net = 0;
  double all = 0;
  for_each_sample(waveform, [&](double time, double value) {
    net += value * std::polar(1.0, 2 * kPi * frequency * time);
    all += std::abs(value);
  });
  return all > 0 ? std::abs(net) / all : 0;
}

double end_of(std::span<const Source> sources) {
  double end = 0;
  for (const Source& source : sources) end = std::max(end, span_of(*source.waveform)[1] + source.delay);
  return end;
}

std::optional<bool> static_field_is_magnetic(const Scenario& scenario) {
  constexpr double kLeastNetShare = 1e-4;
  if (!scenario.physics->is_electromagnetic() || !scenario.follows_convergence()) return std::nullopt;
  const Waveform* previous = nullptr;
  for (const Source& source : scenario.sources) {
    if (source.wave || source.port || std::exchange(previous, source.waveform.get()) == source.waveform.get())
      continue;
    if (spectral_share_of(*previous, 0) > kLeastNetShare)
      return source.excitation == Excitation::magnetic_current;
  }
  return std::nullopt;
}

Band band_of(const Waveform& waveform) {
  return std::visit([](const auto& kind) { return band(kind); }, waveform);
}

Band band_of(std::span<const Source> sources) {
  if (sources.empty()) return {};
  Band all{kInfinity, 0, 0};
  double lowest_peak = kInfinity;
  double highest_peak = 0;
  const Waveform* previous = nullptr;
  for (const Source& source : sources) {
    if (source.waveform.get() == previous) continue;
    previous = source.waveform.get();
    const Band one = band_of(*previous);
    all.low = std::min(all.low, one.low);
    all.high = std::max(all.high, one.high);
    lowest_peak = std::min(lowest_peak, one.peak);
    highest_peak = std::max(highest_peak, one.peak);
  }
  all.peak = std::sqrt(lowest_peak * highest_peak);
  return all;
}

}  // namespace undula
