#pragma once

#include <array>

#include "solvers/core/grid/layout.hpp"
#include "solvers/core/scenario/material.hpp"

namespace undula::elastic {

using Matrix3 = std::array<Vec3, 3>;

/// What a strain goes through before the isotropic law of a substance's vp and vs gives its energy. So the
/// means, the cut surfaces and the losses of isotropic solids serve anisotropic ones too, and no mean of such
/// maps can make an energy negative. Shear c is the one that lacks axis c.
struct StrainMap {
  Matrix3 normal{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< Times the normal strains.
  /// By shear, what it gains of each strain before it in Voigt's order.
  std::array<std::array<double, 5>, 3> added{};
  Vec3 shear{1, 1, 1};  ///< What each shear's modulus is multiplied by.

  /// Of a solid, along the storage axes.
  static StrainMap of(const Substance& substance, const Frame& frame);

  /// Moves every entry a share of the way to that of another.
  void mix(const StrainMap& other, double share);

  /// Between the normal stresses, for the moduli of the isotropic law.
  Matrix3 normal_stiffness(double bulk, double shear_modulus) const;
};

}  // namespace undula::elastic
