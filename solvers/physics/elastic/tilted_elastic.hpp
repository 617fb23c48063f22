#pragma once

#include "solvers/physics/elastic/anisotropic_elastic.hpp"

namespace undula::elastic {

/// Waves in solids of any stiffness; see tilted_schemes.hpp.
class TiltedElastic final : public AnisotropicElastic {
 public:
  explicit TiltedElastic(const Scenario& scenario);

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
  Stagger3 face_of(int shear) const { return face_across(frame_.grid_axis(shear)); }
  /// See TiltRows::Kept. They are the last of the fields.
  void add_kept_fields();

  /// What a node multiplies each interpolated shear by, since it has only some of its faces near a surface.
  /// `weight` is what the node's own cell counts for.
  Vec3 gains_at(const PointMedium& medium, const Index3& point, const RelativeStiffness& relative,
                double weight) const;
  void write_node(const PointMedium& medium, const Index3& point, std::span<double> out) const;

  int first_tilt_field_ = 0;
};

}  // namespace undula::elastic
