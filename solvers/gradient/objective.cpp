#include "solvers/gradient/objective.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/core/constants.hpp"
#include "solvers/monitors/series.hpp"

namespace undula {
namespace {

/// Multiplies the weights of a shot's traces, which are by record and then receiver.
void apply_mute(const Mute& mute, const Vec3& source, const std::vector<Vec3>& receivers,
                const Series& series, std::vector<double>& weights) {
  for (std::size_t n = 0; n < weights.size(); ++n) {
    const double late = series.time_of(static_cast<Index>(n / receivers.size())) - mute.delay -
                        norm(receivers[n % receivers.size()] - source) / mute.speed;
    if (late < mute.taper) weights[n] *= late < 0 ? 0 : square(std::sin(kPi / 2 * late / mute.taper));
  }
}

}  // namespace

ShotObjective objective_of(const Scenario& scenario, const Physics& physics, Index shot,
                           const MemorySink& records) {
  const GradientRequest& request = scenario.gradient.value();
  const MemorySink::Values all = records.values();
  ShotObjective objective{0, std::vector<Cotangents>(scenario.monitors.size())};
  for (const GradientRequest::Term& term : request.terms) {
    const MonitorRequest& monitor = scenario.monitors[term.monitor];
    const Series series = series_of(scenario, physics, monitor);
    const std::vector<double>& values = all.at(term.name);
    // A shot that ends early has fewer records than its data.
    const auto read = [&](const std::shared_ptr<const ShotData>& data, double by_default) {
      std::vector<double> numbers = data ? data->read(shot) : std::vector<double>{};
      numbers.resize(values.size(), data ? std::nan("") : by_default);
      return numbers;
    };
    objective.cotangents[term.monitor].resize(series.variables.size());
    std::vector<double>& cotangent = objective.cotangents[term.monitor][term.variable];
    std::vector<double>& residuals = objective.residuals.emplace_back();
    if (term.cotangent) {
      cotangent = read(term.cotangent, 0);
    } else {
      cotangent = read(term.observed, 0);
      std::vector<double> weights = read(term.weights, 1);
      if (request.mute && monitor.kind == MonitorKind::probe) {
        apply_mute(*request.mute, scenario.sources.front().region.center() + scenario.shift_of(shot),
                   scenario.positions_in(shot, std::get<Probe>(monitor.points)), series, weights);
      }
      for (std::size_t n = 0; n < values.size(); ++n) {
        const double residual = weights[n] * (values[n] - cotangent[n]);
        cotangent[n] = weights[n] * residual;
        if (!std::isnan(residual)) objective.value += square(residual) / 2;
        if (shot != shown_shot(scenario)) continue;
        if (n % 2 == 1 && series.as_for(term.variable).complex) {
          residuals.back() = std::hypot(residuals.back(), residual);
        } else {
          residuals.push_back(residual);
        }
      }
    }
    for (std::size_t n = 0; n < values.size(); ++n) {
      if (std::isnan(cotangent[n])) cotangent[n] = 0;
      const double product = cotangent[n] != 0 ? cotangent[n] * values[n] : 0;
      objective.by_strength += product;
      if (term.cotangent) objective.value += product;
    }
  }
  return objective;
}

}  // namespace undula
