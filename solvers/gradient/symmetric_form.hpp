#pragma once

#include <complex>
#include <vector>

#include "solvers/monitors/monitor.hpp"
#include "solvers/numerics/space/absorbing_layer.hpp"

namespace undula {

/// What makes the equations of a scheme symmetric; see Sensitivity.
class SymmetricForm {
 public:
  explicit SymmetricForm(const Context& context);

  /// Of the cell around one field's point, in any unit. It is zero for a point that does not move.
  double volume(int field, const Index3& point) const;
  /// One of its three factors.
  double width(int axis, Index point, Stagger stagger) const {
    return points_[axis][stagger][point - first_[axis]].width;
  }
  /// That along an axis. It has no gain outside the absorbing layers.
  const LayerPoint& layer(int field, int axis, Index point) const { return at(field, axis, point).layer; }

  /// The decay and the gain of the layers along each axis, or zeros.
  using Filters = std::array<std::array<double, 2>, 3>;
  Filters filters_at(int field, const Index3& point) const;

  /// What such a layer divides a derivative by, for an advance z by one step.
  static std::complex<double> stretch(const LayerPoint& layer, std::complex<double> z) {
    return 1.0 / (1.0 + layer.gain / (1.0 - layer.decay / z));
  }

 private:
  struct AxisPoint {
    double width = 0;
    LayerPoint layer;
  };

  const AxisPoint& at(int field, int axis, Index point) const;

  const Physics& physics_;
  Index3 first_;
  std::array<std::array<std::vector<AxisPoint>, 2>, 3> points_;  ///< By axis, then stagger.
};

}  // namespace undula
