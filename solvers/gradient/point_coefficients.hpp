#pragma once

#include <span>

#include "solvers/geometry/medium.hpp"
#include "solvers/geometry/painter.hpp"
#include "solvers/geometry/scene_index.hpp"
#include "solvers/gradient/node_medium.hpp"

namespace undula {

/// Works out the coefficients of any of some points afresh, in double precision. Any thread may ask.
class PointCoefficients {
 public:
  /// The scenario must outlive it.
  PointCoefficients(const Scenario& scenario, CoefficientRule rule, const Box& points)
      : rule_(std::move(rule)), medium_(scenario, points.grown(1)), scene_(Scene(scenario)) {}

  /// It is quicker from here on, if the medium allows, and must not be moved.
  void work_out_nodes(const NodeArrays& arrays, const Box& points) {
    if (NodeMedium::suits(arrays, medium_)) nodes_.emplace(arrays, medium_, points);
  }
  const std::optional<NodeMedium>& nodes() const { return nodes_; }

  int count() const { return rule_.count; }
  const Medium& medium() const { return medium_; }
  Scene scene_at(const Index3& point) const { return scene_.around(Box::of(point).grown(rule_.reach)); }

  void evaluate(const Index3& point, std::span<double> out) const {
    nodes_ ? nodes_->evaluate(point, out) : evaluate(medium_, scene_at(point), point, out);
  }
  void evaluate(const Medium& medium, const Scene& scene, const Index3& point, std::span<double> out) const {
    rule_.evaluate(medium, scene, point, out);
  }

 private:
  CoefficientRule rule_;
  Medium medium_;
  SceneIndex scene_;
  std::optional<NodeMedium> nodes_;
};

}  // namespace undula
