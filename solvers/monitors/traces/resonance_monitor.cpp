#include "solvers/monitors/traces/resonance_monitor.hpp"

#include <map>

#include "solvers/core/constants.hpp"
#include "solvers/numerics/signals/harmonic_inversion.hpp"
#include "solvers/numerics/signals/time_warp.hpp"

namespace undula {
namespace {

/// In the order of the series' variables.
struct Resonance {
  double frequency = 0;
  double q = 0;
  double amplitude = 0;
  double error = 0;
};

/// Traces from the monitor's start on. Each is divided by the peak that any with its unit has ever had at the
/// given points.
struct ScaledTraces {
  std::vector<std::vector<double>> values;
  std::vector<double> scales;
  std::vector<std::vector<double>> companions;
};

template <class Real>
ScaledTraces scaled_traces(const Physics& physics, const MonitorRequest& request,
                           const std::vector<std::vector<Real>>& records, Index points) {
  const Index given = std::ssize(std::get<Probe>(request.points).positions);
  const auto peak_at = [&](std::size_t n, Index point) {
    double peak = 0;
    for (Index at = point; at < std::ssize(records[n]); at += points)
      peak = std::max<double>(peak, std::abs(records[n][at]));
    return peak;
  };
  std::map<std::string, double> peaks;
  const auto peak_of_field = [&](std::size_t n) -> double& {
    return peaks[monitored_fields(physics)[request.fields[n]].unit];
  };
  for (std::size_t n = 0; n < records.size(); ++n) {
    for (Index point = 0; point < given; ++point)
      peak_of_field(n) = std::max(peak_of_field(n), peak_at(n, point));
  }
  ScaledTraces traces;
  for (std::size_t n = 0; n < records.size(); ++n) {
    for (Index point = 0; point < points && peak_of_field(n) > 0; ++point) {
      // A loud companion must not drown the given points.
      const double peak = std::max(peak_of_field(n), peak_at(n, point));
      std::vector<double>& trace = (point < given ? traces.values : traces.companions).emplace_back();
      for (Index at = request.first_step / request.every * points + point; at < std::ssize(records[n]);
           at += points)
        trace.push_back(records[n][at] / peak);
      if (point < given) traces.scales.push_back(peak);
    }
  }
  return traces;
}

std::vector<Resonance> resonances_in(const ScaledTraces& traces, const Scenario& scenario,
                                     const MonitorRequest& request) {
  // Fainter ones are of the size of rounding errors, or of the absorbing layers' echoes.
  constexpr double kLeastShareOfPeak = 1e-6;
  constexpr double kLeastShareOfStrongest = 1e-4;
  if (traces.values.empty()) return {};
  // The coefficients of a step are known no better.
  const double rounding = scenario.precision == Precision::float32 ? 3e-8 : 1e-15;
  const double step = scenario.time_step;
  const double interval = static_cast<double>(request.every) * step;
  const auto turn_at = [&](double frequency) {
    return 2 * kPi * interval * (scenario.warps_time() ? stepped_frequency(frequency, step) : frequency);
  };
  const std::vector<std::span<const double>> spans(traces.values.begin(), traces.values.end());
  const std::vector<std::span<const double>> companions(traces.companions.begin(), traces.companions.end());
  std::vector<std::pair<double, Resonance>> by_strength;
  for (const Harmonic& tone :
       harmonics_of(spans, {turn_at(request.band[0]), turn_at(request.band[1])}, companions)) {
    std::complex<double> omega = tone.turn / interval;
    if (scenario.warps_time()) omega = 2 / step * std::sin(omega * step / 2.0);
    const auto loudest =
        std::ranges::max_element(tone.amplitudes, {}, [](const auto& value) { return std::abs(value); });
    const double strength = std::abs(*loudest);
    const double error = std::max(tone.error / tone.turn.real(), rounding);
    const bool decays = -omega.imag() > 3 * error * omega.real();
    by_strength.emplace_back(
        strength, Resonance{omega.real() / (2 * kPi), decays ? -omega.real() / (2 * omega.imag()) : kInfinity,
                            strength * traces.scales[loudest - tone.amplitudes.begin()], error});
  }
  std::ranges::stable_sort(by_strength, std::greater{}, &std::pair<double, Resonance>::first);
  std::vector<Resonance> kept;
  for (const auto& [strength, resonance] : by_strength) {
    if (strength >= std::max(kLeastShareOfPeak, kLeastShareOfStrongest * by_strength.front().first) &&
        std::ssize(kept) < request.most_modes)
      kept.push_back(resonance);
  }
  std::ranges::sort(kept, {}, &Resonance::frequency);
  return kept;
}

}  // namespace

Series series_of_resonances(const Physics& physics, const MonitorRequest& request) {
  Series series;
  series.name = request.name;
  series.type = type_of(request.kind).name;
  series.precision = Precision::float64;
  series.lists = "mode";
  series.records = request.most_modes;
  std::string units;
  for (const int field : request.fields) {
    const std::string unit = monitored_fields(physics)[field].unit;
    if (units.find(unit) == std::string::npos) units += (units.empty() ? "" : " or ") + unit;
  }
  series.variables = {{"frequency", "Hz"}, {"q", "1"}, {"amplitude", units}, {"error", "1"}};
  return series;
}

template <class Real>
void ResonanceMonitor<Real>::finish() {
  this->flush();
  const Context& context = this->context_;
  const MonitorRequest& request = this->request_;
  std::vector<Resonance> found = resonances_in(
      scaled_traces(context.physics, request, records_, this->points()), context.scenario, request);
  // The shots of a survey share one shape.
  const double none = std::nan("");
  if (!context.scenario.shots.empty()) found.resize(request.most_modes, {none, none, none, none});
  int variable = 0;
  for (const auto figure : {&Resonance::frequency, &Resonance::q, &Resonance::amplitude, &Resonance::error}) {
    std::vector<double> values;
    for (const Resonance& resonance : found) values.push_back(resonance.*figure);
    if (!values.empty()) this->write(variable++, std::ssize(values), {}, values);
  }
}

template <class Real>
void ResonanceMonitor<Real>::keep_state(Archive& archive, const std::string& name, Index step) {
  this->keep_sampling(archive, name);
  for (std::size_t n = 0; n < records_.size(); ++n) {
    records_[n].resize(divide_up(step, this->request_.every) * this->points());
    archive.common(name + "traces" + std::to_string(n), records_[n].data(), std::ssize(records_[n]));
  }
}

template class ResonanceMonitor<float>;
template class ResonanceMonitor<double>;

}  // namespace undula
