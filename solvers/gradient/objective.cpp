#include "solvers/gradient/objective.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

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

/// Without weights nothing changes.
void weigh(std::vector<double>& values, const std::vector<double>& weights) {
  std::ranges::transform(weights, values, values.begin(), std::multiplies{});
}

/// It leaves out what is missing.
double sum_of_products(const std::vector<double>& first, const std::vector<double>& second) {
  return std::transform_reduce(first.begin(), first.end(), second.begin(), 0.0, std::plus{},
                               [](double a, double b) { return std::isnan(a * b) ? 0 : a * b; });
}

/// See ShotObjective::residuals.
std::vector<double> shown(const std::vector<double>& residuals, bool are_complex) {
  if (!are_complex) return residuals;
  std::vector<double> sizes;
  for (std::size_t n = 0; n < residuals.size(); n += 2)
    sizes.push_back(std::hypot(residuals[n], residuals[n + 1]));
  return sizes;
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
    cotangent = read(term.cotangent ? term.cotangent : term.observed, 0);
    if (!term.cotangent) {
      std::vector<double> weights;
      const bool is_muted = request.mute && monitor.kind == MonitorKind::probe;
      if (term.weights || is_muted) weights = read(term.weights, 1);
      if (is_muted) {
        apply_mute(*request.mute, scenario.sources.front().region.center() + scenario.shift_of(shot),
                   scenario.positions_in(shot, std::get<Probe>(monitor.points)), series, weights);
      }
      std::ranges::transform(values, cotangent, cotangent.begin(), std::minus{});
      weigh(cotangent, weights);
      objective.value += sum_of_products(cotangent, cotangent) / 2;
      if (shot == shown_shot(scenario)) residuals = shown(cotangent, series.as_for(term.variable).complex);
      weigh(cotangent, weights);
    }
    std::ranges::replace_if(
        cotangent, [](double value) { return std::isnan(value); }, 0);
    const double product = sum_of_products(cotangent, values);
    objective.by_strength += product;
    if (term.cotangent) objective.value += product;
  }
  return objective;
}

}  // namespace undula
