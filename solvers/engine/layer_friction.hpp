#pragma once

#include "solvers/backends/box_copies.hpp"
#include "solvers/backends/box_edits.hpp"
#include "solvers/engine/state_layout.hpp"
#include "solvers/monitors/monitor.hpp"

namespace undula {

/// Applies Stepping::layer_friction, which grows in step with the depth into a layer.
class LayerFriction {
 public:
  LayerFriction(const Job& job, const StateLayout& layout);

  template <class Real>
  void apply(Real* fields) const {
    for (const BoxCopies& planes : by_axis_) backend_.run(planes.between<Real>(fields, fields));
  }

  const std::vector<BoxEdit>& edits() const { return edits_; }

 private:
  Backend& backend_;
  std::vector<BoxEdit> edits_;
  std::array<BoxCopies, 3> by_axis_;  ///< In turn, since the layers overlap at the edges.
};

}  // namespace undula
