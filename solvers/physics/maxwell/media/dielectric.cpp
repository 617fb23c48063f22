#include "solvers/physics/maxwell/media/dielectric.hpp"

#include <functional>

#include "solvers/core/constants.hpp"
#include "solvers/physics/maxwell/yee_scheme.hpp"

namespace undula::maxwell {
namespace {

/// With d the change over the next step, a pole's polarisation is E times
///     instant + (direct d + driving) / (d^2 + damping d + restoring).
/// Working in changes keeps single precision good for poles that are far slower than a step.
struct SteppedPole {
  SteppedPole(const Pole& pole, double time_step) {
    const double rate = 2 / time_step;
    const double whole = (pole.inertia * rate + pole.friction) * rate + pole.stiffness;
    instant = (pole.strength + pole.slope * rate) / whole;
    if (pole.inertia == 0) {
      damping = 2 * pole.stiffness / whole;
      direct = instant * (2 - damping);
      return;
    }
    damping = (2 * pole.friction * rate + 4 * pole.stiffness) / whole;
    restoring = 4 * pole.stiffness / whole;
    const double sloping = pole.slope * rate / whole;
    direct = instant * (4 - damping) - 2 * sloping;
    driving = instant * (4 - restoring) - 4 * sloping;
  }

  double instant = 0;
  double direct = 0;
  double driving = 0;
  double damping = 0;
  double restoring = 0;
};

}  // namespace

Dielectric Dielectric::of(const Substance& substance, int component) {
  return {substance.permittivity_along(component), substance.conductivity_along(component),
          substance.poles ? *substance.poles : std::vector<Pole>{}};
}

void Dielectric::add(double share, const Dielectric& other) {
  permittivity += share * other.permittivity;
  conductivity += share * other.conductivity;
  for (Pole pole : other.poles) {
    pole.strength *= share;
    pole.slope *= share;
    poles.push_back(pole);
  }
}

std::complex<double> Dielectric::at(double frequency, double time_step) const {
  const double omega =
      time_step > 0 ? 2 / time_step * std::tan(kPi * frequency * time_step) : 2 * kPi * frequency;
  const std::complex<double> host{permittivity, conductivity / (omega * kVacuumPermittivity)};
  if (poles.empty() && contrast == 0) return host;
  std::complex<double> included = contrast;
  for (const Pole& pole : poles) included += pole.at({0, -omega});
  return host + included / (1.0 + screening * included);
}

double stepped_omega(double frequency, double time_step) {
  return 2 / time_step * std::sin(kPi * frequency * time_step);
}

void ComponentUpdate::write(const Permeability& permeability, std::span<double> coefficients) const {
  double instant = permeability.instant;
  for (int n = 0; n < std::ssize(permeability.poles); ++n) {
    const SteppedPole pole(permeability.poles[n], time_step);
    instant += pole.instant;
    coefficients[PoleRows::of(n, PoleRows::kDirect) + slot] =
        kVacuumPermeability * spacing / time_step * pole.direct;
    coefficients[PoleRows::of(n, PoleRows::kDamping) + slot] = -pole.damping;
  }
  coefficients[YeeScheme::kGainH + slot] = -time_step / (kVacuumPermeability * instant * spacing);
}

void ComponentUpdate::write(Dielectric dielectric, std::span<double> coefficients) const {
  std::vector<Pole>& poles = dielectric.poles;
  std::stable_partition(poles.begin(), poles.end(), std::mem_fn(&Pole::resonant));
  double instant = dielectric.contrast;
  for (const Pole& pole : poles) instant += SteppedPole(pole, time_step).instant;
  // Of the cell's field, the share that reaches the inclusion at once.
  const double reaching = 1 / (1 + dielectric.screening * instant);
  const double to_curl = kVacuumPermittivity * spacing / time_step;
  for (int n = first_electric_pole; n < first_electric_pole + std::ssize(poles); ++n) {
    const SteppedPole pole(poles[n - first_electric_pole], time_step);
    coefficients[PoleRows::of(n, PoleRows::kDirect) + slot] = to_curl * square(reaching) * pole.direct;
    coefficients[PoleRows::of(n, PoleRows::kDriving) + slot] = to_curl * square(reaching) * pole.driving;
    coefficients[PoleRows::of(n, PoleRows::kDamping) + slot] = -pole.damping;
    coefficients[PoleRows::of(n, PoleRows::kRestoring) + slot] = -pole.restoring;
    coefficients[PoleRows::kScreening + slot] = -dielectric.screening / (reaching * to_curl);
  }
  const double permittivity = kVacuumPermittivity * (dielectric.permittivity + reaching * instant);
  const double loss = dielectric.conductivity * time_step / (2 * permittivity);
  coefficients[YeeScheme::kKeepE + slot] = (1 - loss) / (1 + loss);
  coefficients[YeeScheme::kGainE + slot] = time_step / (permittivity * spacing * (1 + loss));
}

}  // namespace undula::maxwell
