#include "solvers/physics/elastic/orthotropic_elastic.hpp"

#include "solvers/physics/elastic/orthotropic_scheme.hpp"

namespace undula::elastic {
namespace {

using Upright = OrthotropicScheme<2>;  // The numbering is the same at any radius.

}  // namespace

OrthotropicElastic::OrthotropicElastic(const Scenario& scenario) : AnisotropicElastic(scenario) {
  kernel_radius() == 2 ? stepping_.adopt<OrthotropicScheme<2>>() : stepping_.adopt<OrthotropicScheme<4>>();
  add_other_state();
  stepping_.values_moved = 27 + 12 * mechanisms() + (scenario.has_models() ? coefficient_count() : 0);
}

int OrthotropicElastic::coefficient_count() const {
  return Upright::kFirstModulus + Upright::kModuli * (1 + mechanisms());
}

void OrthotropicElastic::write_coefficients(const PointMedium& medium, const Index3& point,
                                            std::span<double> out) const {
  write_buoyancies(medium, point, out);
  const RelativeStiffness relative = relative_at_node(medium, point);
  const auto& [bulk, shear] = medium.at_node;
  // Unrelaxed, and then less each mechanism in turn.
  std::array<Stiffness, 1 + kMostMechanisms> stiffness;
  for (int set = 0; set <= mechanisms(); ++set) {
    stiffness[set] = relative.for_moduli(bulk.unrelaxed - (set > 0 ? bulk.defect[set - 1] : 0),
                                         shear.unrelaxed - (set > 0 ? shear.defect[set - 1] : 0));
    free_the_faces(point, stiffness[set]);
  }
  const double on_walls = free_walls().weight_at(point, {}, false);
  double* moduli = &out[Upright::kFirstModulus];
  for (int a = 0; a < 3; ++a) {
    for (int b = a; b < 3; ++b) {
      Modulus modulus{stiffness[0][a][b], {}};
      for (int l = 0; l < mechanisms(); ++l) modulus.defect[l] = modulus.unrelaxed - stiffness[1 + l][a][b];
      write_modulus(modulus, on_walls, moduli + Upright::normal_modulus(a, b), Upright::kModuli);
    }
    write_modulus(medium.shear[a], factor_on_face(medium, point, a),
                  moduli + Upright::kOfShear + frame_.storage_axis(a), Upright::kModuli);
  }
}

DerivativeUse OrthotropicElastic::derivative_use(int phase, int axis, int component,
                                                 std::span<const double> coefficients) const {
  if (phase == 0) return Elastic::derivative_use(phase, axis, component, coefficients);
  const int along = frame_.storage_axis(axis);
  const int n = frame_.storage_axis(component);
  const int shear = 3 - along - n;
  DerivativeUse use{3 + n, {}, {}};
  for (int set = 0; set <= mechanisms(); ++set) {
    std::vector<SlotGain>& gains = set == 0 ? use.fields : use.mechanisms;
    const int first = set == 0 ? Upright::kNormal : Upright::kMechanisms + 6 * (set - 1);
    const std::span moduli = coefficients.subspan(Upright::kFirstModulus + Upright::kModuli * set);
    if (along != n) gains.push_back({first + 3 + shear, moduli[Upright::kOfShear + shear]});
    for (int normal = 0; normal < 3 && along == n; ++normal)
      gains.push_back({first + normal, moduli[Upright::normal_modulus(normal, n)]});
  }
  return use;
}

}  // namespace undula::elastic
