#pragma once

#include "solvers/core/scenario/domain.hpp"

// Rock whose speeds depend on the direction.

namespace undula {

/// Of a substance's axis of symmetry, as a unit vector.
Vec3 axis_of(const Substance& substance);

/// Over the density, and along its own axes. Thomsen's parameters are those of Geophysics 51, 1986.
Stiffness upright_stiffness(const Substance& substance);

/// From a substance's own axes to the grid's.
class Rotation {
 public:
  explicit Rotation(const Substance& substance);

  std::array<double, 6> stress(const std::array<double, 6>& own) const;
  Stiffness stiffness(Stiffness own) const;

 private:
  bool is_none_;
  Stiffness bond_{};  ///< Bond's matrix, by column.
};

/// Whether every strain takes work, as it does in any real solid.
bool is_positive(Stiffness stiffness);

/// The square of the P wave's speed over that along the axis, where the angle to it has this squared cosine.
/// With `vs` at zero it is the acoustic speed of Alkhalifah (Geophysics 63, 1998).
double p_speed_squared(const Substance& substance, double cosine_squared);

/// How the speeds in any direction compare with those that a substance is given.
struct SpeedRatios {
  double fastest = 1;  ///< Against vp.
  double slowest = 1;  ///< Against vs, or in a fluid vp.
};
SpeedRatios speed_ratios_of(const Substance& substance);

/// A model counts whatever its values, so that a gradient by them keeps its scheme.
bool is_anisotropic(const Material& material);
bool is_anisotropic(const Domain& domain);

/// Whether the normal stresses of any solid feel a shear strain along the grid's axes, or one shear another.
bool is_tilted(const Domain& domain);

}  // namespace undula
