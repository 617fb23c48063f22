#pragma once

#include "solvers/backends/buffer.hpp"
#include "solvers/engine/state/state_layout.hpp"
#include "solvers/monitors/monitor.hpp"

namespace undula {

/// Applies the viscosity of supergrid layers to the velocities, or to the pressure; see
/// Stepping::viscous_phase. The medium does not change along a layer's axis, so that only takes energy away.
template <class Real>
class LayerViscosity {
 public:
  /// The fields must stay where they are.
  LayerViscosity(const Context& context, const StateLayout& layout, Real* state);

  bool empty() const { return layers_.empty(); }

  void apply() const {
    for (const SmoothLines<Real>& layer : layers_) backend_.run(layer);
  }

 private:
  void add(const Context& context, const StateLayout& layout, Real* state,
           std::span<const FieldInfo* const> fields, const Box& points, int axis, Side side);

  Backend& backend_;
  std::vector<Buffer<Real>> tables_;
  std::vector<SmoothLines<Real>> layers_;  ///< In turn, since they overlap at the edges.
};

}  // namespace undula
