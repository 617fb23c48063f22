#pragma once

#include "solvers/physics/elastic/elastic.hpp"
#include "solvers/physics/elastic/strain_map.hpp"

namespace undula::elastic {

/// Waves in solids whose speeds depend on the direction; see StrainMap.
class AnisotropicElastic final : public Elastic {
 public:
  explicit AnisotropicElastic(const Scenario& scenario);

  WallRule wall_rule(int field, int axis, Side side, bool for_source) const override;
  int coefficient_count() const override;
  void write_coefficients(const PointMedium& medium, const Index3& point,
                          std::span<double> out) const override;
  DerivativeUse derivative_use(int phase, int axis, int component,
                               std::span<const double> coefficients) const override;

  std::unique_ptr<Sensitivity> sensitivity() const override;

 private:
  template <int kRadius>
  void adopt();
  void add_tilt_fields();
  /// See TiltRows::Kept. They are the last of the fields.
  void add_kept_fields();
  int first_modulus() const;

  /// The mean over the solids in the cell around a site, along the storage axes.
  StrainMap map_at(const PointMedium& medium, const Index3& point, const Stagger3& stagger) const;
  void write_node(const PointMedium& medium, const Index3& point, std::span<double> out) const;
  /// Of the shear that lacks a grid axis.
  void write_face(const PointMedium& medium, const Index3& point, int axis, std::span<double> out) const;

  bool is_tilted_;
  int first_tilt_field_ = 0;
};

std::unique_ptr<Sensitivity> sensitivity_if_upright(const AnisotropicElastic& physics);
std::unique_ptr<Sensitivity> sensitivity_if_tilted(const AnisotropicElastic& physics);

}  // namespace undula::elastic
