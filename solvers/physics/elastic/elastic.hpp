#pragma once

#include "solvers/physics/mechanical/mechanical.hpp"

namespace undula::elastic {

/// Waves in solids and fluids, on the staggered grid: normal stresses on the nodes, velocities on
/// the cells' edges, and shear stresses on their faces.
class Elastic : public Mechanical {
 public:
  explicit Elastic(const Scenario& scenario);

  std::vector<MonitoredField> derived_fields() const override;
  WallRule wall_rule(int field, int axis, Side side, bool for_source) const override;

  int coefficient_count() const override;
  void write_coefficients(const PointMedium& medium, const Index3& point,
                          std::span<double> out) const override;
  DerivativeUse derivative_use(int phase, int axis, int component,
                               std::span<const double> coefficients) const override;
  std::optional<CoefficientRule> dense_rule() const override;
  std::optional<NodeRule> node_rule() const override;
  WallWeights wall_weights(int axis, Index node) const override;

  std::vector<Drive> drives(const Source& source, const Substance& around) const override;
  SignalRule signal_rule(const Source& source) const override;
  std::unique_ptr<Sensitivity> sensitivity() const override;

  /// Whether a node lies on a free face across an axis.
  bool is_on_free_face(const Index3& point, int axis) const;

 protected:
  /// For a physics that adopts a scheme of its own, and then calls add_other_state().
  struct WithoutScheme {};
  Elastic(const Scenario& scenario, WithoutScheme /*tag*/);

  /// The arrays that follow those of the scheme.
  void add_other_state();
  /// They come first in every scheme's coefficients.
  void write_buoyancies(const PointMedium& medium, const Index3& point, std::span<double> out) const;

 private:
  /// Beside a solid, a fluid has fields of its own.
  void add_fields_apart();
  int dense_arrays() const;
  /// Lambda at a node, as the normal stresses that are left on a free face feel it.
  Modulus lambda_at(const Index3& point, const Moduli& moduli) const;
};

}  // namespace undula::elastic
