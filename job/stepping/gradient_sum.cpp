#include "job/stepping/gradient_sum.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include <fmt/format.h>

#include "io/config/numbers_at.hpp"
#include "job/stepping/gradient_aids.hpp"
#include "job/stepping/model_gradient.hpp"
#include "solvers/core/constants.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/numerics/signals/table_refining.hpp"

namespace undula {
namespace {

/// By sample, and then by trace.
std::vector<double> by_waveforms(const GradientRequest::Key& key, const MediumSlopes& slopes) {
  const std::size_t traces = key.waveforms.size();
  std::vector<double> values(std::get<Tabulated>(*key.waveforms.front()).own_samples() * traces);
  for (std::size_t trace = 0; trace < traces; ++trace) {
    const auto found = slopes.waveforms.find(key.waveforms[trace].get());
    if (found == slopes.waveforms.end()) continue;
    const auto& table = std::get<Tabulated>(*key.waveforms[trace]);
    std::vector<double> by_sample = slopes_before_refining(table, found->second);
    if (table.reversed.value_or(false)) std::ranges::reverse(by_sample);
    for (std::size_t n = 0; n < by_sample.size(); ++n) values[n * traces + trace] = by_sample[n];
  }
  return values;
}

/// A small change of a number that a key has.
double step_of(const Scenario& scenario, const GradientRequest::Key& key, double value) {
  // It is so short that a jump in the mixture of a cell stands out from its steady change.
  if (key.property == nullptr) return 2e-5 * scenario.grid.finest_spacing();
  return 1e-5 * std::max(std::abs(value), key.property == &Substance::conductivity
                                              ? 2 * kPi * scenario.band.peak * kVacuumPermittivity
                                              : 0);
}

Index size_of(const Gradient::Dataset& array) {
  return std::accumulate(array.shape.begin(), array.shape.end(), Index{1}, std::multiplies{});
}

}  // namespace

GradientSum::GradientSum(const LoadedConfig& config, const Context& context, const Communicator& world,
                         std::unique_ptr<AdjointRuns> runs, bool is_written)
    : config_(config),
      context_(context),
      world_(world),
      runs_(std::move(runs)),
      may_stay_on_device_(!is_written && world.size() == 1) {
  for (const GradientRequest::Key& key : context.scenario.gradient.value().keys) {
    Gradient::Dataset& array = earlier_.datasets.emplace_back(Gradient::Dataset{key.name, {}, "", {}});
    if (key.is_model) {
      const Samples& samples = *model_of(context.scenario, key).samples;
      array.axes = samples.axes();
      for (const char letter : array.axes) array.shape.push_back(samples.shape()[letter - 'x']);
    } else if (!key.waveforms.empty()) {
      array.shape = {std::get<Tabulated>(*key.waveforms.front()).own_samples()};
      if (key.waveforms.size() > 1) array.shape.push_back(std::ssize(key.waveforms));
    } else {
      array.shape = NumbersAt(config.resolved(), key.path).shape();
    }
  }
  for (Gradient::Dataset& aid : aids_of(context, earlier_)) earlier_.datasets.push_back(std::move(aid));
}

Gradient& GradientSum::make_room_for_earlier() {
  for (Gradient::Dataset& array : earlier_.datasets) array.values.resize(size_of(array));
  return earlier_;
}

Gradient GradientSum::total() {
  Gradient total = earlier_;
  const std::vector<double>& by_shot = runs_->misfits().by_shot;
  total.objective += world_.sum(std::accumulate(by_shot.begin(), by_shot.end(), 0.0));
  std::vector<std::vector<double>> values;
  world_.agree([&] {
    for (const GradientRequest::Key& key : context_.scenario.gradient.value().keys) {
      std::shared_ptr<DeviceArray>& on_device = total.datasets[values.size()].on_device;
      if (key.is_model && may_stay_on_device_) on_device = by_model_on_device(context_, *runs_, key);
      values.push_back(on_device               ? std::vector<double>{}
                       : key.is_model          ? by_model(context_, *runs_, key)
                       : key.waveforms.empty() ? by_numbers(key, runs_->slopes())
                                               : by_waveforms(key, runs_->slopes()));
    }
    for (std::vector<double>& aid : values_of_aids(context_, *runs_)) values.push_back(std::move(aid));
  });
  for (std::size_t n = 0; n < values.size(); ++n) {
    if (total.datasets[n].on_device) continue;
    std::vector<double>& sums = total.datasets[n].values;
    values[n].resize(size_of(total.datasets[n]));
    world_.sum(values[n]);
    std::ranges::transform(sums, values[n], values[n].begin(), std::plus{});
    sums = std::move(values[n]);
  }
  return total;
}

std::vector<double> GradientSum::by_numbers(const GradientRequest::Key& key, const MediumSlopes& slopes) {
  const NumbersAt numbers(config_.resolved(), key.path);
  std::vector<double> derivatives(numbers.values().size());
  for (std::size_t n = 0; n < derivatives.size(); ++n) {
    const double value = numbers.values()[n];
    if (std::isinf(value)) continue;
    const double step = step_of(context_.scenario, key, value);
    std::string why_not;
    std::vector<Scenario> row;
    const int reach = key.property != nullptr ? 1 : 2;
    for (int steps = -reach; steps <= reach; ++steps) {
      std::optional<Scenario> scenario =
          steps == 0 ? context_.scenario
                     : scenario_with(numbers.config_with(n, value + steps * step), why_not);
      if (scenario) row.push_back(std::move(*scenario));
    }
    // At the end of its range a property can go only one way.
    const bool is_central = row.size() == 3 && reach == 1;
    if (is_central) row.erase(row.begin() + 1);
    if (row.size() != (reach == 1 ? 2U : 5U))
      throw InputError(
          fmt::format("gradient: {} cannot change freely, and so has no derivative: {}", key.name, why_not));
    derivatives[n] = change_along(row, slopes, key) / (is_central ? 2 * step : step);
  }
  return derivatives;
}

std::optional<Scenario> GradientSum::scenario_with(const std::string& resolved, std::string& why_not) {
  try {
    const LoadedConfig varied(config_.varied(resolved), Communicator::alone(), &reuse_);
    Scenario scenario = context_.scenario;
    scenario.materials = varied.scenario().materials;
    scenario.geometry = varied.scenario().geometry;
    return scenario;
  } catch (const InputError& error) {
    why_not = error.what();
    return std::nullopt;
  }
}

}  // namespace undula
