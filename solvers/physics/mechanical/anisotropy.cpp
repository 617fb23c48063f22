#include "solvers/physics/mechanical/anisotropy.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/core/constants.hpp"

namespace undula {
namespace {

/// The two axes of each of Voigt's entries.
constexpr std::array<std::array<int, 2>, 6> kVoigtAxes{{{0, 0}, {1, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}}};

/// Exact at right angles, so that an axis along the grid's is not taken for a tilted one.
std::array<double, 2> cosine_and_sine(double degrees) {
  const std::array both{std::cos(degrees * kPi / 180), std::sin(degrees * kPi / 180)};
  return std::fmod(degrees, 90) == 0 ? std::array{std::round(both[0]), std::round(both[1])} : both;
}

/// Where a substance's own x, y and z point: turned by the tilt about y, and then by the azimuth about z.
std::array<Vec3, 3> own_axes(const Substance& substance) {
  const auto [upright, leaning] = cosine_and_sine(substance.tilt);
  const auto [along_x, along_y] = cosine_and_sine(substance.azimuth);
  return {{{upright * along_x, upright * along_y, -leaning},
           {-along_y, along_x, 0},
           {leaning * along_x, leaning * along_y, upright}}};
}

/// The square of c13 + c55, over that of c33.
double coupling_squared(const Substance& substance) {
  const double gap = 1 - square(substance.vs / substance.vp);
  return std::max(gap * (gap + 2 * substance.delta), 0.0);
}

/// The least and the greatest eigenvalue of Christoffel's matrix in a direction, by Cardano's formula.
std::array<double, 2> extreme_speeds_squared(const Stiffness& stiffness, const Vec3& direction) {
  std::array<Vec3, 6> strains{};
  for (int n = 0; n < 6; ++n) {
    const auto [a, b] = kVoigtAxes[n];
    strains[n][a] = direction[b];
    strains[n][b] = direction[a];
  }
  std::array<Vec3, 3> matrix{};
  for_each_point({{}, {6, 6, 3}}, [&](const Index3& n) {
    matrix[n[2]] = matrix[n[2]] + stiffness[n[0]][n[1]] * strains[n[0]][n[2]] * strains[n[1]];
  });
  const double mean = (matrix[0][0] + matrix[1][1] + matrix[2][2]) / 3;
  for (int a = 0; a < 3; ++a) matrix[a][a] -= mean;
  const double spread =
      std::sqrt((dot(matrix[0], matrix[0]) + dot(matrix[1], matrix[1]) + dot(matrix[2], matrix[2])) / 6);
  if (spread == 0) return {mean, mean};
  const double skew = dot(matrix[0], cross(matrix[1], matrix[2])) / (2 * std::pow(spread, 3));
  const double angle = std::acos(std::clamp(skew, -1.0, 1.0)) / 3;
  return {mean + 2 * spread * std::cos(angle + 2 * kPi / 3), mean + 2 * spread * std::cos(angle)};
}

bool is_modelled(const Material& material, std::initializer_list<Property> properties) {
  return std::ranges::any_of(
      material.gridded, [&](const auto& entry) { return std::ranges::count(properties, entry.first) > 0; });
}

bool couples_shear(const Substance& substance) {
  constexpr double kRounding = 1e-12;
  const Stiffness stiffness = Rotation(substance).stiffness(upright_stiffness(substance));
  for (int row = 3; row < 6; ++row) {
    for (int column = 0; column < row; ++column) {
      if (std::abs(stiffness[row][column]) > kRounding * stiffness[2][2]) return true;
    }
  }
  return false;
}

}  // namespace

Vec3 axis_of(const Substance& substance) { return own_axes(substance)[2]; }

Stiffness upright_stiffness(const Substance& substance) {
  if (substance.stiffness) return *substance.stiffness;
  const double c33 = square(substance.vp);
  const double c55 = square(substance.vs);
  const double c11 = c33 * (1 + 2 * substance.epsilon);
  const double c66 = c55 * (1 + 2 * substance.gamma);
  const double c12 = c11 - 2 * c66;
  const double c13 = c33 * std::sqrt(coupling_squared(substance)) - c55;
  return {{{c11, c12, c13},
           {c12, c11, c13},
           {c13, c13, c33},
           {0, 0, 0, c55},
           {0, 0, 0, 0, c55},
           {0, 0, 0, 0, 0, c66}}};
}

Rotation::Rotation(const Substance& substance) : is_none_(substance.tilt == 0 && substance.azimuth == 0) {
  if (is_none_) return;
  const std::array<Vec3, 3> axes = own_axes(substance);
  for (int row = 0; row < 6; ++row) {
    for (int column = 0; column < 6; ++column) {
      const auto [i, j] = kVoigtAxes[row];
      const auto [k, l] = kVoigtAxes[column];
      bond_[column][row] = axes[k][i] * axes[l][j] + (k != l ? axes[l][i] * axes[k][j] : 0);
    }
  }
}

std::array<double, 6> Rotation::stress(const std::array<double, 6>& own) const {
  if (is_none_) return own;
  std::array<double, 6> turned{};
  for (int column = 0; column < 6; ++column) {
    for (int row = 0; row < 6; ++row) turned[row] += bond_[column][row] * own[column];
  }
  return turned;
}

Stiffness Rotation::stiffness(Stiffness own) const {
  for (int side = 0; side < 2 && !is_none_; ++side) {
    Stiffness transposed;
    for (int row = 0; row < 6; ++row) {
      const std::array<double, 6> turned = stress(own[row]);
      for (int column = 0; column < 6; ++column) transposed[column][row] = turned[column];
    }
    own = transposed;
  }
  return own;
}

bool is_positive(Stiffness stiffness) {
  for (int n = 0; n < 6; ++n) {
    if (!(stiffness[n][n] > 0)) return false;
    for (int row = n + 1; row < 6; ++row) {
      for (int column = n + 1; column < 6; ++column)
        stiffness[row][column] -= stiffness[row][n] * stiffness[n][column] / stiffness[n][n];
    }
  }
  return true;
}

double p_speed_squared(const Substance& substance, double cosine_squared) {
  const double shear = square(substance.vs / substance.vp);
  const double sine_squared = 1 - cosine_squared;
  const double across = (1 + 2 * substance.epsilon) * sine_squared + shear * cosine_squared;
  const double along = shear * sine_squared + cosine_squared;
  return (across + along +
          std::sqrt(square(across - along) +
                    4 * coupling_squared(substance) * sine_squared * cosine_squared)) /
         2;
}

SpeedRatios speed_ratios_of(const Substance& substance) {
  // The speeds are flat at their extremes, so a few degrees between the directions miss them by under 0.1%.
  constexpr int kSteps = 60;
  if (!substance.has_directed_speeds()) return {};
  const Stiffness stiffness = upright_stiffness(substance);
  Substance fluid = substance;
  fluid.vs = 0;
  double least = 1;
  double most = 1;
  for_each_point({{}, {kSteps + 1, substance.stiffness ? kSteps : 1, 1}}, [&](const Index3& step) {
    const auto [upright, leaning] = cosine_and_sine(180.0 / kSteps * static_cast<double>(step[0]));
    const auto [along_x, along_y] = cosine_and_sine(180.0 / kSteps * static_cast<double>(step[1]));
    const auto [slow, fast] =
        extreme_speeds_squared(stiffness, {leaning * along_x, leaning * along_y, upright});
    // A model's least vs may go with its greatest epsilon and delta.
    const double acoustic = p_speed_squared(fluid, square(upright));
    most = std::max({most, fast / square(substance.vp), acoustic});
    // Its extremes together need not make a real solid.
    if (substance.vs == 0 || slow > 0)
      least = std::min(least, substance.vs > 0 ? slow / square(substance.vs) : acoustic);
  });
  return {std::sqrt(most), std::sqrt(least)};
}

bool is_anisotropic(const Material& material) {
  bool found = is_modelled(material, {&Substance::epsilon, &Substance::delta, &Substance::gamma});
  material.for_each_extreme(
      [&](const Substance& substance) { found = found || substance.has_directed_speeds(); });
  return found;
}

bool is_anisotropic(const Domain& domain) {
  return std::ranges::any_of(domain.materials,
                             [](const Material& material) { return is_anisotropic(material); });
}

bool is_tilted(const Domain& domain) {
  bool found = false;
  for (const Material& material : domain.materials) {
    if (!is_anisotropic(material)) continue;
    found = found || is_modelled(material, {&Substance::tilt});
    const bool turns = is_modelled(material, {&Substance::azimuth});
    material.for_each_extreme([&](const Substance& substance) {
      found = found || couples_shear(substance) || (turns && (substance.tilt != 0 || substance.stiffness));
    });
  }
  return found;
}

}  // namespace undula
