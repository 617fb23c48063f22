#include "solvers/physics/acoustic/nonlinear_acoustic.hpp"

#include "solvers/physics/acoustic/nonlinear_scheme.hpp"

namespace undula::acoustic {

NonlinearAcoustic::NonlinearAcoustic(const Scenario& scenario) : Acoustic(scenario, WithoutScheme{}) {
  kernel_radius() == 2 ? stepping_.adopt<NonlinearScheme<2>>() : stepping_.adopt<NonlinearScheme<4>>();
  add_flow();
  stepping_.values_moved = 14 + 2 * mechanisms() + (scenario.has_models() ? coefficient_count() : 0);
}

int NonlinearAcoustic::coefficient_count() const {
  return Acoustic::coefficient_count() + NonlinearScheme<2>::kCount;
}

void NonlinearAcoustic::write_coefficients(const PointMedium& medium, const Index3& point,
                                           std::span<double> out) const {
  // This is the least that leaves a sawtooth's harmonics without a rise towards the shortest wave.
  const double kViscosity = getenv("VISC") ? atof(getenv("VISC")) : 1;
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
  own[NonlinearScheme<2>::kStiffening] = stiffening;
  own[NonlinearScheme<2>::kViscosity] =
      kViscosity * stiffening * speed * step_per_spacing() / kernel_radius();
}

}  // namespace undula::acoustic
