#pragma once

#include <complex>
#include <vector>

#include "solvers/core/grid/grid.hpp"

namespace undula::maxwell {

/// How much longer a cross-section's three axes really are at each place, as in a bend or an absorbing layer.
/// Maxwell's equations keep their form if the materials take these factors over. By default they are all 1.
struct Metric {
  using Factors = std::array<std::vector<std::complex<double>>, 2>;  ///< By stagger, then point.

  std::array<Factors, 2> across;  ///< Of each line.
  int radial = 0;                 ///< The line that the next ones vary along.
  Factors along;

  bool is_plain() const { return along[kOnNode].empty(); }

  std::complex<double> scale(int axis, const std::array<Index, 2>& node,
                             const std::array<Stagger, 2>& stagger) const {
    const int line = axis < 2 ? axis : radial;
    return is_plain() ? 1 : (axis < 2 ? across[axis] : along)[stagger[line]][node[line]];
  }

  /// What the permittivity or the permeability of a node's component is multiplied by.
  std::complex<double> of_material(int component, bool magnetic, const std::array<Index, 2>& node) const {
    const auto scale_of = [&](int axis) {
      return scale(axis % 3, node, stagger_in_section(component, magnetic));
    };
    return is_plain() ? 1 : scale_of(component + 1) * scale_of(component + 2) / scale_of(component);
  }

  static std::array<Stagger, 2> stagger_in_section(int component, bool magnetic) {
    return {(component == 0) != magnetic ? kBetweenNodes : kOnNode,
            (component == 1) != magnetic ? kBetweenNodes : kOnNode};
  }
};

}  // namespace undula::maxwell
