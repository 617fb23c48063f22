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
  std::vector<Drive> drives(const Source& source, const Substance& around) const override;
  std::unique_ptr<Sensitivity> sensitivity() const override;

 private:
  void make_room_for_adjoint();
};

}  // namespace undula::acoustic
