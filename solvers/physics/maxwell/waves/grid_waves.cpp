#include "solvers/physics/maxwell/waves/grid_waves.hpp"

#include "solvers/core/constants.hpp"
#include "solvers/physics/maxwell/yee_medium.hpp"

namespace undula::maxwell {
namespace {

/// The one that goes forwards, or dies away.
Complex forward_root(Complex square) { return std::sqrt(Complex(square.real(), std::abs(square.imag()))); }

}  // namespace

GridWaves::GridWaves(const Substance& substance, double frequency, double time_step, const Vec3& spacing)
    : spacing_(spacing) {
  const Complex index =
      forward_root(Dielectric::of(substance, 0).at(frequency, time_step) * substance.permeability);
  seen_wavenumber_ = index * stepped_omega(frequency, time_step) / kSpeedOfLight;
  impedance_ = kVacuumImpedance * substance.permeability / index;
}

Complex GridWaves::seen(int axis, Complex wavenumber) const {
  const double half = spacing_[axis] / 2;
  return half == 0 ? wavenumber : std::sin(wavenumber * half) / half;
}

Complex GridWaves::wavenumber_along(const Vec3& direction, const Vec3& across) const {
  constexpr int kMostRounds = 100;
  Complex wanted = seen_wavenumber_ * seen_wavenumber_;
  for (int a = 0; a < 3; ++a) wanted -= std::norm(seen(a, across[a]));
  Complex wavenumber = forward_root(wanted);
  for (int round = 0; round < kMostRounds && wanted != 0.0; ++round) {
    Complex found = 0;
    for (int a = 0; a < 3; ++a) {
      const Complex part = seen(a, wavenumber * direction[a]);
      found += part * part;
    }
    const Complex factor = std::sqrt(wanted / found);
    wavenumber *= factor;
    if (std::abs(factor - 1.0) < 1e-14) break;
  }
  return wavenumber;
}

double GridWaves::coarseness(const Vec3& direction) const {
  double longest = 0;
  for (int a = 0; a < 3; ++a) longest = std::max(longest, std::abs(direction[a]) * spacing_[a]);
  return std::abs(seen_wavenumber_) * longest / 2;
}

std::array<Complex, 6> GridWaves::fields(const Complex3& wave_vector, const Vec3& direction,
                                         const Vec3& polarization) const {
  Complex3 unit{};
  Complex along_polarization = 0;
  Complex along_direction = 0;
  for (int a = 0; a < 3; ++a) {
    unit[a] = seen(a, wave_vector[a]) / seen_wavenumber_;
    along_polarization += unit[a] * polarization[a];
    along_direction += unit[a] * direction[a];
  }
  std::array<Complex, 6> fields{};
  for (int a = 0; a < 3; ++a)
    fields[a] = polarization[a] - along_polarization / (1.0 + along_direction) * (unit[a] + direction[a]);
  for (int a = 0; a < 3; ++a) {
    const int b = (a + 1) % 3;
    const int c = (a + 2) % 3;
    fields[3 + a] = (unit[b] * fields[c] - unit[c] * fields[b]) / impedance_;
  }
  return fields;
}

bool is_lossless(const Substance& substance, double frequency) {
  constexpr double kMostLossTangent = 1e-3;
  const Complex permittivity = Dielectric::of(substance, 0).at(frequency);
  return permittivity.imag() <= kMostLossTangent * permittivity.real();
}

Vec3 spacing_at(const Grid& grid, const Index3& node) {
  Vec3 spacing{};
  for (int a = 0; a < 3; ++a) spacing[a] = grid[a].collapsed() ? 0 : grid[a].width(node[a], kOnNode);
  return spacing;
}

Vec3 position_of(const Grid& grid, int field, const Index3& point) {
  const Stagger3 stagger = stagger_of(field % 3, field >= 3);
  return {grid[0].position(point[0], stagger[0]), grid[1].position(point[1], stagger[1]),
          grid[2].position(point[2], stagger[2])};
}

}  // namespace undula::maxwell
