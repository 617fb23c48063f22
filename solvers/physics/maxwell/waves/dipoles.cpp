#include "solvers/physics/maxwell/waves/dipoles.hpp"

#include "solvers/core/constants.hpp"
#include "solvers/physics/maxwell/yee_medium.hpp"

namespace undula::maxwell {
namespace {

/// Visits unit vectors along the axes that a grid extends in, each with its share of their measure. The sum
/// is exact for functions that vary up to some degree.
template <class Visit>
void for_each_direction(const Grid& grid, int degree, const Visit& visit) {
  std::vector<Vec3> axes;
  for (int a = 0; a < 3; ++a) {
    if (!grid[a].collapsed()) axes.push_back(unit_vector(a));
  }
  if (axes.size() == 1) {
    for (const double sense : {-1, 1}) visit(sense * axes[0], 1.0);
    return;
  }
  const auto around = [&](double sine, const Vec3& rise, double weight) {
    for (int n = 0; n < degree; ++n) {
      const double angle = 2 * kPi * n / degree;
      visit(sine * std::cos(angle) * axes[0] + sine * std::sin(angle) * axes[1] + rise,
            weight * 2 * kPi / degree);
    }
  };
  if (axes.size() == 2) return around(1, {}, 1);
  for (int n = 0; n < degree; ++n) {
    // This is Fejer's first rule.
    const double angle = kPi * (n + 0.5) / degree;
    double weight = 1;
    for (int k = 1; 2 * k <= degree; ++k) weight -= 2 * std::cos(2 * k * angle) / (4 * k * k - 1);
    around(std::sin(angle), std::cos(angle) * axes[2], 2 * weight / degree);
  }
}

/// The transform in space of one component of a dipole, which the two nearest points on each axis share.
Complex spread_at(const Grid& grid, const Vec3& spacing, const Dipole& dipole, int component,
                  const Vec3& wave_vector) {
  Complex sum = dipole.moment * dipole.direction[component];
  for (int a = 0; a < 3 && sum != 0.0; ++a) {
    if (grid[a].collapsed()) continue;
    const double index = grid[a].index_of(dipole.position[a]) -
                         0.5 * static_cast<int>(stagger_of(component, dipole.magnetic)[a]);
    const double past = index - std::floor(index);
    const double in_a_cell = wave_vector[a] * spacing[a];
    sum *= std::polar(1.0, past * in_a_cell - wave_vector[a] * dipole.position[a]) *
           (1 - past + past * std::polar(1.0, -in_a_cell));
  }
  return sum;
}

}  // namespace

// The power is a sum over the grid's plane waves, each driven by the part of the currents that lies across
// it.
double unbounded_power(const Grid& grid, const Substance& substance, double frequency, double time_step,
                       std::span<const Dipole> dipoles) {
  const Vec3& first = dipoles.front().position;
  const Vec3 spacing = spacing_at(grid, grid.nodes_in({first, first}).low);
  const GridWaves waves(substance, frequency, time_step, spacing);
  const double wavenumber = waves.seen_wavenumber().real();
  const double impedance = waves.impedance().real();
  Region all{first, first};
  for (const Dipole& dipole : dipoles) all = all.joined({dipole.position, dipole.position});
  const int degree = 16 + static_cast<int>(1.3 * wavenumber * norm(all.max - all.min));
  double sum = 0;
  for_each_direction(grid, degree, [&](const Vec3& unit, double weight) {
    Vec3 wave_vector{};
    for (int a = 0; a < 3; ++a) {
      const double half_phase = std::asin(wavenumber * unit[a] * spacing[a] / 2);
      wave_vector[a] = spacing[a] > 0 ? 2 * half_phase / spacing[a] : 0;
      weight /= std::cos(half_phase);
    }
    std::array<Complex3, 2> currents{};
    for (const Dipole& dipole : dipoles) {
      for (int c = 0; c < 3; ++c)
        currents[dipole.magnetic ? 1 : 0][c] += spread_at(grid, spacing, dipole, c, wave_vector);
    }
    const auto& [electric, magnetic] = currents;
    const Complex along = unit[0] * electric[0] + unit[1] * electric[1] + unit[2] * electric[2];
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      const int c = (a + 2) % 3;
      sum += weight * std::norm(electric[a] - along * unit[a] -
                                (unit[b] * magnetic[c] - unit[c] * magnetic[b]) / impedance);
    }
  });
  return impedance / 8 * std::pow(wavenumber / (2 * kPi), grid.dimensions() - 1) * sum;
}

}  // namespace undula::maxwell
