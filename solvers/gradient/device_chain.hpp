#pragma once

#include <span>

#include "solvers/engine/state/device_models.hpp"
#include "solvers/gradient/symmetric_form.hpp"

namespace undula {

/// The derivatives of an objective by a property at a box of its model's samples, with x fastest.
struct DeviceSlopes {
  Box samples;
  Buffer<double> values;
};

using DeviceSlopesByProperty = std::array<std::optional<DeviceSlopes>, kNodeProperties.size()>;

/// The chain rule of a medium that has a NodeRule, from the products of forward and adjoint fields to the
/// samples of its models. The back end takes all of it.
template <class Real>
class DeviceChain {
 public:
  /// For the products at some points, of which there may be none. It makes the slopes of each model
  /// that the gradient is by, and adds to them. All but those must outlive it.
  DeviceChain(const Context& context, const Sensitivity& sensitivity, const SymmetricForm& form,
              const Box& points, DeviceSlopesByProperty& slopes);

  /// What add() takes for a while.
  double bytes_to_add() const { return 2.0 * sizeof(double) * static_cast<double>(nodes_.size()); }

  /// Takes the sums of each product at some of the points, in storage order; null for one that is idle.
  void add(const Box& points, std::span<const Real* const> sums, double scale);

 private:
  Buffer<double> slopes_at(const Box& points, std::span<const Real* const> sums, int property) const;
  /// Turns values at the nodes along one axis of a block into those at the samples of a property.
  Buffer<double> spread(const Buffer<double>& values, const Box& nodes, const Index3& extents, int property,
                        int axis) const;

  const Context& context_;
  const Sensitivity& sensitivity_;
  const SymmetricForm& form_;
  Box nodes_;
  std::optional<DeviceModels<Real>> models_;
  DeviceSlopesByProperty& slopes_;
};

/// The place of a key's property among kNodeProperties.
inline int node_property_of(const GradientRequest::Key& key) {
  return static_cast<int>(std::ranges::find(kNodeProperties, key.property) - kNodeProperties.begin());
}

}  // namespace undula
