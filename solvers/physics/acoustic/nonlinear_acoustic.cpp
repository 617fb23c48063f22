#include "solvers/physics/acoustic/nonlinear_acoustic.hpp"

#include "solvers/physics/acoustic/nonlinear_scheme.hpp"

namespace undula::acoustic {

NonlinearAcoustic::NonlinearAcoustic(const Scenario& scenario) : Acoustic(scenario, WithoutScheme{}) {
  stepping_.adopt<NonlinearScheme>();
  add_flow();
  fields_.push_back({"", "Pa", NonlinearScheme::kShockLoss});
  stepping_.values_moved = 14 + 2 * mechanisms() + (scenario.has_models() ? coefficient_count() : 0);
}

std::vector<MonitoredField> NonlinearAcoustic::derived_fields() const {
  return {{"", "Pa", {{NonlinearScheme::kShockLoss}}}};
}

int NonlinearAcoustic::coefficient_count() const {
  return Acoustic::coefficient_count() + NonlinearScheme::kCount;
}

void NonlinearAcoustic::write_coefficients(const PointMedium& medium, const Index3& point,
                                           std::span<double> out) const {
  // With less a shock rings, and with more the harmonics before it lose a few per cent.
  constexpr double kViscosity = 0.25;
  Acoustic::write_coefficients(medium, point, out);
  // The strain of each part is p / K - beta (p / K)^2, and the strains add up.
  double linear = 0;
  double quadratic = 0;
  double speed = 0;
  medium.medium->for_each_in_cell(*medium.scene, point, {}, [&](const Substance& substance, double share) {
    if (substance.density == 0) return;
    const double compliance = 1 / (substance.density * square(substance.vp));
    linear += share * compliance;
    quadratic += share * substance.nonlinearity * square(compliance);
    speed += share * substance.vp;
  });
  const double stiffening = linear > 0 && medium.at_node.bulk.unrelaxed > 0 ? quadratic / linear : 0;
  const std::span own = out.subspan(Acoustic::coefficient_count());
  own[NonlinearScheme::kStiffening] = stiffening;
  own[NonlinearScheme::kViscosity] = kViscosity * stiffening * speed * step_per_spacing();
}

}  // namespace undula::acoustic
