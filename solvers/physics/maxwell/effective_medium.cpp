#include "solvers/physics/maxwell/effective_medium.hpp"

#include "solvers/core/constants.hpp"

namespace undula::maxwell {
namespace {

template <class Value, class ValueOf>
std::optional<Value> mix(const Cell& cell, ValueOf&& value_of) {
  double open = 0;
  Value sum = 0;
  Value inverse_sum = 0;
  const Vec3 normal_squared = cell.medium.for_each_in_cell(cell.scene, cell.point, cell.stagger,
                                                           [&](const Substance& substance, double share) {
                                                             if (substance.perfect_conductor) return;
                                                             const Value value = value_of(substance);
                                                             open += share;
                                                             sum += share * value;
                                                             inverse_sum += share / value;
                                                           });
  if (open == 0) return std::nullopt;
  const double along_normal = normal_squared[cell.component];
  if (along_normal == 0) return sum / open;
  return 1.0 / (along_normal * inverse_sum / open + (1 - along_normal) * open / sum);
}

double conductivity_per_loss(double frequency) { return 2 * kPi * frequency * kVacuumPermittivity; }

}  // namespace

std::complex<double> permittivity_at(const Substance& substance, double frequency) {
  return {substance.permittivity, substance.conductivity / conductivity_per_loss(frequency)};
}

std::optional<Dielectric> effective_dielectric(const Cell& cell, double frequency) {
  const auto mixed = mix<std::complex<double>>(
      cell, [&](const Substance& substance) { return permittivity_at(substance, frequency); });
  if (!mixed) return std::nullopt;
  return Dielectric{mixed->real(), std::max(mixed->imag(), 0.0) * conductivity_per_loss(frequency)};
}

std::optional<double> effective_permeability(const Cell& cell) {
  return mix<double>(cell, [](const Substance& substance) { return substance.permeability; });
}

}  // namespace undula::maxwell
