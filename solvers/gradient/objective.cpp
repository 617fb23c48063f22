#include "solvers/gradient/objective.hpp"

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

/// What stands beside one dataset of a shot, in the back end's memory.
class Beside {
 public:
  Beside() = default;
  /// If there are no values, all are missing.
  Beside(Backend& backend, const std::vector<double>& values)
      : copy_(values.empty() ? Buffer<double>(backend, std::vector{std::nan("")})
                             : Buffer<double>(backend, values)),
        numbers_(copy_.numbers()) {}

  /// There may be none.
  static Beside of(const ShotData* data, Index shot, Backend& backend) {
    if (data == nullptr) return {};
    const std::optional<Numbers> in_place = data->in_memory_of(backend, shot);
    if (!in_place) return {backend, data->read(shot)};
    Beside beside;
    beside.numbers_ = *in_place;
    return beside;
  }

  const Numbers& numbers() const { return numbers_; }

 private:
  Buffer<double> copy_;
  Numbers numbers_;
};

Beside weights_of(const Context& context, const GradientRequest::Term& term, const Series& series, Index shot,
                  Index count) {
  const Scenario& scenario = context.scenario;
  const MonitorRequest& monitor = scenario.monitors[term.monitor];
  const std::optional<Mute>& mute = scenario.gradient->mute;
  if (!mute || monitor.kind != MonitorKind::probe || term.cotangent)
    return Beside::of(term.weights.get(), shot, context.backend);
  std::vector<double> weights = term.weights ? term.weights->read(shot) : std::vector(count, 1.0);
  apply_mute(*mute, scenario.sources.front().region.center() + scenario.shift_of(shot),
             scenario.positions_in(shot, std::get<Probe>(monitor.points)), series, weights);
  return {context.backend, weights};
}

double sum_of_products(Backend& backend, const Numbers& first, const Numbers& second) {
  return reduced(backend, SumOverPairs{InRows(first.size), SumOverPairs::Of::products, first, second});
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

ShotObjective objective_of(const Context& context, Index shot, const MemorySink& records) {
  const Scenario& scenario = context.scenario;
  Backend& backend = context.backend;
  ShotObjective objective{0, std::vector<Cotangents>(scenario.monitors.size())};
  for (const GradientRequest::Term& term : scenario.gradient.value().terms) {
    const Series series = series_of(scenario, context.physics, scenario.monitors[term.monitor]);
    const KeptBytes& kept = records.bytes_of(term.name);
    const Buffer<std::byte> bytes(backend, kept.size());
    kept.copy_to(backend, bytes.data(), bytes.size());
    const bool are_doubles = series.precision == Precision::float64;
    const Numbers results{bytes.data(), bytes.size() / (are_doubles ? 8 : 4), are_doubles};

    const bool is_given = term.cotangent != nullptr;
    const Beside data = Beside::of((is_given ? term.cotangent : term.observed).get(), shot, backend);
    const Beside weights = weights_of(context, term, series, shot, results.size);
    const Buffer<double> residuals(backend, is_given ? 0 : results.size);
    const auto cotangent = std::make_shared<const Buffer<double>>(backend, results.size);
    backend.run(WeighResiduals{results.size, results, is_given, data.numbers(), weights.numbers(),
                               residuals.data(), cotangent->data()});

    const double product = sum_of_products(backend, cotangent->numbers(), results);
    objective.by_strength += product;
    objective.value +=
        is_given ? product : sum_of_products(backend, residuals.numbers(), residuals.numbers()) / 2;
    objective.residuals.emplace_back();
    if (shot == shown_shot(scenario))
      objective.residuals.back() = shown(residuals.download(), series.as_for(term.variable).complex);
    objective.cotangents[term.monitor].resize(series.variables.size());
    objective.cotangents[term.monitor][term.variable] = cotangent;
  }
  return objective;
}

}  // namespace undula
