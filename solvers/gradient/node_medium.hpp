#pragma once

#include "solvers/geometry/models/node_models.hpp"
#include "solvers/gradient/coefficient_slopes.hpp"
#include "solvers/physics/node_arrays.hpp"

namespace undula {

/// The way from the models of a medium that is nothing else to its coefficients, and back. It works each node
/// out once, where the painter's rule would do that for every cell and every change. Any thread may ask.
class NodeMedium {
 public:
  /// Whether a medium can be taken so.
  static bool suits(const NodeArrays& arrays, const Medium& medium) {
    return arrays.rule.of_one_substance && is_one_model(medium.scenario());
  }

  /// The medium must outlive it.
  NodeMedium(NodeArrays arrays, const Medium& medium, const Box& points);

  void evaluate(const Index3& point, std::span<double> coefficients) const {
    arrays_.average(corners_of(point), coefficients);
  }

  /// From the derivatives by the coefficients to those by the arrays at the nodes.
  CoefficientSlopes slopes_at_nodes(const CoefficientSlopes& slopes) const;
  /// And on to each sample of a model, with x fastest. `nudge_of` gives a small change for a value of its
  /// property.
  std::vector<double> slopes_by_samples(const CoefficientSlopes& at_nodes, std::size_t gridded,
                                        const std::function<double(double)>& nudge_of) const;

 private:
  Index3 corner_of(const Index3& point, int corner) const {
    return Box::of(point).shifted(shifts_[corner]).low;
  }
  NodeArrays::Corners corners_of(const Index3& point) const;
  void add_slopes_of(const Index3& point, std::span<const double> slopes, CoefficientSlopes& at_nodes) const;

  NodeArrays arrays_;
  std::array<Index3, NodeArrays::kCorners.size()> shifts_;
  Box nodes_;
  NodeModels models_;
  UnfilledVector<double> values_;  ///< By node, then array.
};

}  // namespace undula
