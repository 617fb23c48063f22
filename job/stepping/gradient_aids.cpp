#include "job/stepping/gradient_aids.hpp"

#include <algorithm>

#include "solvers/core/huge_pages.hpp"
#include "solvers/core/share_out.hpp"
#include "solvers/core/text/strings.hpp"
#include "solvers/geometry/models/model_part.hpp"
#include "solvers/monitors/series.hpp"

namespace undula {
namespace {

Index first_model(const GradientRequest& request) {
  return std::ranges::find(request.keys, true, &GradientRequest::Key::is_model) - request.keys.begin();
}

/// Each sample has that of the nearest node.
std::vector<double> illumination_at_samples(const Scenario& scenario, AdjointRuns& runs) {
  const Model& model = model_of(scenario, scenario.gradient->keys[first_model(*scenario.gradient)]);
  const Box& nodes = runs.slopes().coefficients.points;
  const std::vector<double> by_node = runs.illumination();
  const Box all{{}, model.samples->shape()};
  const Region reach = scenario.whole_grid().region();
  std::vector<double> by_sample(all.size());
  for_each_point(all, [&](const Index3& sample) {
    const Vec3 position = reach.clamp(ModelPart::position_of(model, sample));
    Index3 node{};
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = scenario.grid[a];
      node[a] = axis.collapsed() ? 0 : std::llround(axis.index_of(axis.folded(position[a])));
      if (axis.periodic() && !axis.collapsed()) node[a] = modulo(node[a], axis.cells);
    }
    if (nodes.contains(node)) by_sample[place_in(all, sample)] = by_node[place_in(nodes, node)];
  });
  return in_own_order(model, by_sample);
}

}  // namespace

const Model& model_of(const Scenario& scenario, const GradientRequest::Key& key) {
  // Set-up allows no other key beside that.
  if (scenario.initial) return scenario.initial->model;
  return *scenario.materials[key.material].model_of(key.property);
}

std::vector<double> in_own_order(const Model& model, std::vector<double> values) {
  if (model.samples->axes() == "zyx") return values;
  const Box all{{}, model.samples->shape()};
  const Index3 strides = model.samples->own_strides();
  std::vector<double> turned = large_zeros(all.size());
  share_out_points(
      all, [&](const Index3& sample) { turned[offset_at(sample, strides)] = values[place_in(all, sample)]; });
  return turned;
}

std::vector<Gradient::Dataset> aids_of(const Context& context, const Gradient& derivatives) {
  const Scenario& scenario = context.scenario;
  const GradientRequest& request = scenario.gradient.value();
  std::vector<Gradient::Dataset> aids;
  if (request.has_illumination)
    aids.emplace_back(derivatives.datasets[first_model(request)]).name = "illumination";
  if (request.terms.empty() || request.terms.front().cotangent) return aids;
  if (!scenario.shots.empty()) aids.push_back({"misfit", {scenario.runs()}, "", {}});
  for (const GradientRequest::Term& term : request.terms) {
    const Series series =
        series_of(scenario, context.physics, scenario.monitors[term.monitor]).as_for(term.variable);
    std::vector<Index> shape;
    if (series.timed)
      shape.push_back(
          std::min(series.records, series.records_up_to(scenario.likely_steps(), scenario.time_step)));
    for (const Series::Dimension& dimension : series.dimensions) shape.push_back(dimension.size);
    aids.push_back({"residual." + replaced(term.name, "/", "."), shape, "", {}});
  }
  return aids;
}

std::vector<std::vector<double>> values_of_aids(const Context& context, AdjointRuns& runs) {
  const GradientRequest& request = context.scenario.gradient.value();
  std::vector<std::vector<double>> values;
  if (request.has_illumination) values.push_back(illumination_at_samples(context.scenario, runs));
  if (request.terms.front().cotangent) return values;
  if (!context.scenario.shots.empty()) values.push_back(runs.misfits().by_shot);
  std::vector<std::vector<double>> residuals = runs.misfits().residuals;
  residuals.resize(request.terms.size());
  values.insert(values.end(), residuals.begin(), residuals.end());
  return values;
}

}  // namespace undula
