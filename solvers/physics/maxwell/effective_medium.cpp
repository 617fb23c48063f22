#include "solvers/physics/maxwell/effective_medium.hpp"

#include "solvers/core/constants.hpp"

namespace undula::maxwell {
namespace {

template <class Value, class Property>
std::optional<Value> mix(const Mixture& mixture, int component, std::span<const Material> materials,
                         Property&& property) {
  double open = 0;
  Value sum = 0;
  Value inverse_sum = 0;
  for (const auto& [material, share] : mixture.parts) {
    if (materials[material].perfect_conductor) continue;
    const Value value = property(materials[material]);
    if (mixture.parts.size() == 1) return value;
    open += share;
    sum += share * value;
    inverse_sum += share / value;
  }
  if (open == 0) return std::nullopt;
  const double along_normal = mixture.normal_squared[component];
  return 1.0 / (along_normal * inverse_sum / open + (1 - along_normal) * open / sum);
}

double conductivity_per_loss(double frequency) { return 2 * kPi * frequency * kVacuumPermittivity; }

}  // namespace

std::complex<double> permittivity_at(const Material& material, double frequency) {
  return {material.permittivity, material.conductivity / conductivity_per_loss(frequency)};
}

std::optional<Dielectric> effective_dielectric(const Mixture& mixture, int component,
                                               std::span<const Material> materials, double frequency) {
  const auto mixed = mix<std::complex<double>>(mixture, component, materials, [&](const Material& material) {
    return permittivity_at(material, frequency);
  });
  if (!mixed) return std::nullopt;
  return Dielectric{mixed->real(), std::max(mixed->imag(), 0.0) * conductivity_per_loss(frequency)};
}

std::optional<double> effective_permeability(const Mixture& mixture, int component,
                                             std::span<const Material> materials) {
  return mix<double>(mixture, component, materials,
                     [](const Material& material) { return material.permeability; });
}

}  // namespace undula::maxwell
