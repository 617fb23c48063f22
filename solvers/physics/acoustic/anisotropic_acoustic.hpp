#pragma once

#include "solvers/physics/acoustic/acoustic.hpp"

namespace undula::acoustic {

/// P waves in rock whose speed depends on the direction; see AnisotropicScheme.
class AnisotropicAcoustic final : public Acoustic {
 public:
  explicit AnisotropicAcoustic(const Scenario& scenario);

  std::vector<MonitoredField> derived_fields() const override;
  WallRule wall_rule(int field, int axis, Side side, bool for_source) const override;
  int coefficient_count() const override;
  void write_coefficients(const PointMedium& medium, const Index3& point,
                          std::span<double> out) const override;
};

}  // namespace undula::acoustic
