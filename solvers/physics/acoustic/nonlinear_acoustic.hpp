#pragma once

#include "solvers/physics/acoustic/acoustic.hpp"

namespace undula::acoustic {

/// Sound that is loud enough to make harmonics; see NonlinearScheme.
class NonlinearAcoustic final : public Acoustic {
 public:
  explicit NonlinearAcoustic(const Scenario& scenario);

  /// One without a name, for `heating`: what the viscosity took off the pressure in the last step.
  std::vector<MonitoredField> derived_fields() const override;
  int coefficient_count() const override;
  void write_coefficients(const PointMedium& medium, const Index3& point,
                          std::span<double> out) const override;
};

}  // namespace undula::acoustic
