#pragma once

#include "solvers/physics/mechanical/mechanical.hpp"

namespace undula::elastic {

/// Waves in solids and fluids, on the staggered grid: normal stresses on the nodes, velocities on
/// the cells' edges, and shear stresses on their faces.
class Elastic final : public Mechanical {
 public:
  explicit Elastic(const Scenario& scenario);

  WallRule wall_rule(int field, int axis, Boundary wall, bool for_source) const override;

  CoefficientRule coefficient_rule() const override;
  std::optional<CoefficientRule> dense_rule() const override;

  std::vector<Drive> drives(const Source& source, const Substance& around) const override;
  SignalRule signal_rule(const Source& source) const override;

 private:
  /// Lambda at a node, as the normal stresses that are left on a free face feel it.
  Modulus lambda_at(const Index3& point, const Moduli& moduli) const;
};

}  // namespace undula::elastic
