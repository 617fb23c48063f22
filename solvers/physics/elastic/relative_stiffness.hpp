#pragma once

#include <array>

#include "solvers/core/grid/layout.hpp"
#include "solvers/core/scenario/material.hpp"
#include "solvers/physics/elastic/symmetric_entries.hpp"

namespace undula::elastic {

/// A stiffness, taken apart as
///     bulk * volume * transposed(volume) + shear * distortion
/// for the moduli of an isotropic solid with the same vp and vs. So the means, the cut surfaces and the
/// losses of isotropic solids serve anisotropic ones too. Both parts turn with the rock, and no mean of them
/// can make an energy negative. All is in Voigt's order, along the storage axes, and as it starts out it is
/// isotropic.
struct RelativeStiffness {
  /// What each strain counts for as a change of volume.
  std::array<double, 6> volume{1, 1, 1};
  std::array<double, kStiffnessEntries> distortion{
      4.0 / 3, -2.0 / 3, 4.0 / 3, -2.0 / 3, -2.0 / 3, 4.0 / 3, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1};
  /// The whole modulus of each shear strain, over the isotropic one.
  Vec3 shears{1, 1, 1};

  /// It lasts until this thread's next call.
  static const RelativeStiffness& of(const Substance& solid, const Frame& frame);

  /// Moves every entry a share of the way to that of another.
  void mix(const RelativeStiffness& other, double share);

  Stiffness for_moduli(double bulk, double shear) const;
};

}  // namespace undula::elastic
