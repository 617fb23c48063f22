#pragma once

#include "solvers/physics/elastic/anisotropic_elastic.hpp"

namespace undula::elastic {

/// Waves in solids that have three planes of symmetry along the grid's; see OrthotropicScheme.
class OrthotropicElastic final : public AnisotropicElastic {
 public:
  explicit OrthotropicElastic(const Scenario& scenario);

  int coefficient_count() const override;
  void write_coefficients(const PointMedium& medium, const Index3& point,
                          std::span<double> out) const override;
  DerivativeUse derivative_use(int phase, int axis, int component,
                               std::span<const double> coefficients) const override;
  std::unique_ptr<Sensitivity> sensitivity() const override;
};

}  // namespace undula::elastic
