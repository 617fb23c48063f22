#include "solvers/gradient/needs.hpp"

#include <algorithm>

#include "solvers/gradient/store_plan.hpp"
#include "solvers/numerics/signals/thinning.hpp"

namespace undula {

bool varies_waveforms(const Scenario& scenario) {
  return std::ranges::any_of(scenario.gradient.value().keys,
                             [](const GradientRequest::Key& key) { return !key.waveforms.empty(); });
}

bool varies_a_material_model(const Scenario& scenario) {
  return !scenario.initial &&
         std::ranges::any_of(scenario.gradient.value().keys, &GradientRequest::Key::is_model);
}

bool has_device_chain(const Context& context) {
  return varies_a_material_model(context.scenario) && context.physics.node_rule();
}

bool needs_coefficient_slopes(const Context& context) {
  return !has_device_chain(context) ||
         std::ranges::any_of(context.scenario.gradient.value().keys, [](const GradientRequest::Key& key) {
           return !key.is_model && key.waveforms.empty();
         });
}

bool reads_few_coefficients(const Context& context) {
  return !needs_coefficient_slopes(context) &&
         std::ranges::all_of(context.scenario.materials.front().gridded,
                             [](const auto& entry) { return entry.second.samples->on_device() != nullptr; });
}

bool needs_forward_fields(const Scenario& scenario, const Physics& physics) {
  if (!physics.stepping().is_own_adjoint()) return true;
  return !scenario.initial &&
         std::ranges::any_of(scenario.gradient.value().keys,
                             [](const GradientRequest::Key& key) { return key.waveforms.empty(); });
}

Index rows_for(const Physics& physics, Index last_step, Index stride) {
  const Index samples = last_step / stride + 1;
  return needs_spectra(physics) ? HistoryShape::rows_to_transform(samples) : samples;
}

Box points_of_keys(const Scenario& scenario, const Box& owned) {
  const std::vector<GradientRequest::Key>& keys = scenario.gradient.value().keys;
  Box all;
  for (const GradientRequest::Key& key : keys) {
    if (!key.waveforms.empty()) continue;
    if (all.empty()) all = key.points;
    for (int a = 0; a < 3; ++a)
      all = all.with_range(a, std::min(all.low[a], key.points.low[a]),
                           std::max(all.high[a], key.points.high[a]));
  }
  return intersection(all, owned);
}

bool first_finds_its_length(const Scenario& scenario, const Physics& physics) {
  // The length of a transform must suit that of the run, and a run that is stepped again would count twice in
  // the illumination.
  return scenario.may_end_early() && (needs_spectra(physics) || scenario.gradient.value().has_illumination);
}

HistoryNeed history_need(const Scenario& scenario, const Physics& physics, const Box& owned) {
  if (!needs_forward_fields(scenario, physics)) return {};
  const bool is_own_adjoint = physics.stepping().is_own_adjoint();
  const Thinning thinning(scenario, is_own_adjoint);
  const std::unique_ptr<Sensitivity> sensitivity = physics.sensitivity();
  const Index points = (is_own_adjoint ? points_of_keys(scenario, owned) : owned).size();
  const Index rows = rows_for(physics, scenario.likely_steps() + 2 * thinning.margin(), thinning.stride());
  // A flat job mostly drives one polarization.
  const double share =
      is_own_adjoint && scenario.grid.dimensions() < 3 && sensitivity->channels().size() > 1 ? 0.75 : 1;
  const auto bytes_for = [&](int shots) {
    return share * StoreSize(scenario, physics, *sensitivity, 0, shots).of(points, rows);
  };
  return {thinning.stride(), bytes_for(1) - bytes_for(0), bytes_for(0)};
}

}  // namespace undula
