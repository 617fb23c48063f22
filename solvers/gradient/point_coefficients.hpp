#pragma once

#include <map>
#include <mutex>
#include <span>

#include "solvers/geometry/medium.hpp"
#include "solvers/geometry/painter.hpp"
#include "solvers/geometry/scene_index.hpp"
#include "solvers/gradient/node_medium.hpp"

namespace undula {

/// Works out the coefficients of any of some points afresh, in double precision. Any thread may ask.
class PointCoefficients {
 public:
  /// The scenario must outlive it. If only a `few` points will be asked for, it reads the models a block at a
  /// time as they are needed, and has no medium().
  PointCoefficients(const Scenario& scenario, CoefficientRule rule, const Box& points, bool few = false)
      : scenario_(scenario), points_(points), rule_(std::move(rule)), scene_(Scene(scenario)) {
    if (!few) medium_.emplace(scenario, points.grown(1));
  }

  /// It is quicker from here on, if the medium allows, and must not be moved.
  void work_out_nodes(const NodeArrays& arrays, const Box& points) {
    if (NodeMedium::suits(arrays, medium())) nodes_.emplace(arrays, medium(), points);
  }
  const std::optional<NodeMedium>& nodes() const { return nodes_; }

  int count() const { return rule_.count; }
  const Medium& medium() const { return medium_.value(); }
  Scene scene_at(const Index3& point) const { return scene_.around(Box::of(point).grown(rule_.reach)); }

  void evaluate(const Index3& point, std::span<double> out) const {
    nodes_ ? nodes_->evaluate(point, out)
           : evaluate(medium_ ? *medium_ : block_around(point), scene_at(point), point, out);
  }
  void evaluate(const Medium& medium, const Scene& scene, const Index3& point, std::span<double> out) const {
    rule_.evaluate(medium, scene, point, out);
  }

 private:
  const Medium& block_around(Index3 point) const {
    constexpr Index kSide = 32;
    for (Index& index : point) index -= modulo(index, kSide);
    const Box block{point, {point[0] + kSide, point[1] + kSide, point[2] + kSide}};
    const std::lock_guard lock(*blocks_in_use_);
    return blocks_.try_emplace(point, scenario_, intersection(block, points_).grown(1)).first->second;
  }

  const Scenario& scenario_;
  Box points_;
  CoefficientRule rule_;
  std::optional<Medium> medium_;
  mutable std::map<Index3, Medium> blocks_;
  std::unique_ptr<std::mutex> blocks_in_use_ = std::make_unique<std::mutex>();
  SceneIndex scene_;
  std::optional<NodeMedium> nodes_;
};

}  // namespace undula
