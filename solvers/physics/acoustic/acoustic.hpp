#pragma once

#include "solvers/physics/mechanical/mechanical.hpp"

namespace undula::acoustic {

/// Sound in fluids. Pressure lies on the nodes, and velocity, where it is needed, between them.
class Acoustic : public Mechanical {
 public:
  explicit Acoustic(const Scenario& scenario);

  WallRule wall_rule(int field, int axis, Side side, bool for_source) const override;

  CoefficientRule coefficient_rule() const override;
  int coefficient_count() const override;
  void write_coefficients(const PointMedium& medium, const Index3& point,
                          std::span<double> out) const override;
  DerivativeUse derivative_use(int phase, int axis, int component,
                               std::span<const double> coefficients) const override;
  std::optional<CoefficientRule> dense_rule() const override;
  std::optional<NodeRule> node_rule() const override;

  std::vector<Drive> drives(const Source& source, const Substance& around) const override;
  SignalRule signal_rule(const Source& source) const override;
  std::unique_ptr<Sensitivity> sensitivity() const override;

 protected:
  /// For a physics that adopts a scheme of its own, and then calls add_flow().
  struct WithoutScheme {};
  Acoustic(const Scenario& scenario, WithoutScheme /*tag*/);

  /// Adds the velocity, and the arrays of the mechanisms.
  void add_flow();

 private:
  bool pressure_alone() const { return stepping_.has_second_differences; }
  bool lies_on_rigid_wall(const Source& source) const;

  int first_mechanism_ = 0;  ///< Its slot.
};

}  // namespace undula::acoustic
