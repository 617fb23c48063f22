#include "solvers/physics/maxwell/maxwell.hpp"

#include "solvers/core/constants.hpp"
#include "solvers/physics/maxwell/effective_medium.hpp"
#include "solvers/physics/maxwell/yee_scheme.hpp"

namespace undula::maxwell {

using Yee = YeeScheme;

Maxwell::Maxwell(const Scenario& scenario) : scenario_(scenario), frame_(choose_frame(scenario.grid)) {
  for (const bool magnetic : {false, true}) {
    for (int c = 0; c < 3; ++c) {
      FieldInfo field{std::string(magnetic ? "H" : "E") + kAxisNames[c],
                      magnetic ? "A/m" : "V/m",
                      (magnetic ? Yee::kH : Yee::kE) + frame_.storage_axis(c),
                      {},
                      magnetic};
      for (int axis = 0; axis < 3; ++axis)
        field.stagger[axis] = (axis == c) != magnetic ? kBetweenNodes : kOnNode;
      fields_.push_back(field);
    }
  }
  double most_permeability = 0;
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      if (substance.perfect_conductor) return;
      least_permittivity_ = std::min(least_permittivity_, substance.permittivity);
      least_permeability_ = std::min(least_permeability_, substance.permeability);
      most_permeability = std::max(most_permeability, substance.permeability);
    });
  }
  stepping_ = {Yee::kForm, {{{0, Yee::kFields}}}, Yee::kFields, Yee::kLayerMemories, 1, false,
               {},         2 * Yee::kFields};
  if (std::isinf(least_permittivity_)) least_permittivity_ = least_permeability_ = 1;
  permeability_varies_ = most_permeability > least_permeability_;
}

WallRule Maxwell::wall_rule(int field, int axis, Boundary wall, bool /*for_source*/) const {
  // On the nodes across a wall lie tangential E and normal H, which vanish on a conductor.
  return {(fields_[field].stagger[axis] == kOnNode) == (wall == Boundary::pec) ? -1.0 : 1.0};
}

double Maxwell::difference_scale(int axis, Index point, Stagger stagger) const {
  const Axis& along = scenario_.grid[axis];
  if (along.collapsed()) return 0;
  const double scale = scenario_.grid.finest_spacing() / along.spacing();
  if (along.periodic()) return scale;
  if (stagger == kBetweenNodes) return point < along.last_node() ? scale : 0;
  if (point != along.first_node() && point != along.last_node()) return scale;
  // The walls. Beyond a magnetic one H is the negative of H before it, which doubles the difference
  // from the zero stored there. On an electric one, as behind a layer, tangential E never moves.
  return along.boundary[point == along.first_node() ? kLow : kHigh] == Boundary::pmc ? 2 * scale : 0;
}

double Maxwell::fastest_speed() const {
  // E in one material and H in the next can together be faster than either material.
  return kSpeedOfLight / std::sqrt(least_permittivity_ * least_permeability_);
}

double Maxwell::stability_limit() const { return 1 / (fastest_speed() * inverse_diagonal(scenario_.grid)); }

double Maxwell::shortest_wavelength(double frequency) const {
  constexpr double kMetalLossTangent = 10;
  double index = 0;
  for (const Material& material : scenario_.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      const std::complex<double> permittivity = permittivity_at(substance, frequency);
      // No wave travels in a metal, so its skin depth is not a wavelength to resolve.
      if (substance.perfect_conductor || permittivity.imag() > kMetalLossTangent * permittivity.real())
        return;
      index = std::max(index, std::sqrt(permittivity * substance.permeability).real());
    });
  }
  return kSpeedOfLight / (frequency * (index > 0 ? index : 1));
}

CoefficientRule Maxwell::coefficient_rule() const {
  const double peak = scenario_.band.peak;
  const double frequency = peak > 0 ? peak : 0.01 / scenario_.time_step;
  return {Yee::kCoefficients, [this, frequency](const Medium& medium, const Scene& scene, const Index3& point,
                                                std::span<double> out) {
            coefficients_at(medium, scene, point, frequency, out);
          }};
}

void Maxwell::coefficients_at(const Medium& medium, const Scene& scene, const Index3& point, double frequency,
                              std::span<double> out) const {
  const double step = scenario_.time_step;
  const double spacing = scenario_.grid.finest_spacing();
  for (int c = 0; c < 3; ++c) {
    const int slot = frame_.storage_axis(c);
    const Cell on_edge{medium, scene, point, fields_[Yee::kE + c].stagger, c};
    out[Yee::kKeepE + slot] = out[Yee::kGainE + slot] = 0;
    if (!scene.touches_conductor(point, on_edge.stagger, scenario_.materials)) {
      const Dielectric dielectric =
          effective_dielectric(on_edge, frequency).value_or(Dielectric{least_permittivity_, 0});
      const double permittivity =
          kVacuumPermittivity * std::max(dielectric.permittivity, least_permittivity_);
      const double loss = dielectric.conductivity * step / (2 * permittivity);
      out[Yee::kKeepE + slot] = (1 - loss) / (1 + loss);
      out[Yee::kGainE + slot] = step / (permittivity * spacing * (1 + loss));
    }

    double permeability = least_permeability_;
    if (permeability_varies_) {
      permeability = effective_permeability({medium, scene, point, fields_[Yee::kH + c].stagger, c})
                         .value_or(permeability);
    }
    out[Yee::kGainH + slot] = -step / (kVacuumPermeability * permeability * spacing);
  }
}

std::vector<Drive> Maxwell::drives(const Source& source, const Substance& /*around*/) const {
  // A current stands beside the curl: -J beside that of H, and +M beside that of E.
  const bool magnetic = source.excitation == Excitation::magnetic_current;
  const double strength = (magnetic ? 1 : -1) * source.amplitude * scenario_.grid.finest_spacing();
  std::vector<Drive> drives;
  for (int c = 0; c < 3; ++c) {
    if (source.direction[c] == 0) continue;
    drives.push_back({(magnetic ? Yee::kH : Yee::kE) + c, strength * source.direction[c],
                      (magnetic ? Yee::kGainH : Yee::kGainE) + frame_.storage_axis(c)});
  }
  return drives;
}

SignalRule Maxwell::signal_rule(const Source& source) const {
  return {source.excitation == Excitation::magnetic_current ? 0 : 0.5};
}

}  // namespace undula::maxwell
