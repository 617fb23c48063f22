#pragma once

#include "solvers/core/derivative.hpp"
#include "solvers/core/portable.hpp"

namespace undula {

/// How a scheme gets at the medium. Each is a kernel of its own, so none pays for the others.
enum class MediumForm {
  packed,    ///< Coefficients averaged over each component's own cell.
  dense,     ///< A model's values at the nodes, averaged as the kernel goes: less than half the memory.
  relaxing,  ///< Packed, with attenuation.
};

/// One point along an axis.
UNDULA_INLINE constexpr std::array<int, 3> step_along(int axis) {
  return {axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0};
}

/// What velocity component `c` gains for a unit of stress difference. Both forms keep it first:
/// packed, as three coefficients; dense, as half its inverse at the nodes.
template <MediumForm kMedium, class Site>
UNDULA_INLINE typename Site::Pack buoyancy(const Site& site, int c) {
  if constexpr (kMedium == MediumForm::dense) {
    return Site::Pack::all(1) / (site.dense(0, {}) + site.dense(0, step_along(c)));
  } else {
    return site.coefficient(c);
  }
}

/// Steps one mechanism's state by `gained`, and returns what it takes from the stress in this step.
template <class Site>
UNDULA_INLINE typename Site::Pack relax(const Site& site, int mechanism, int slot,
                                        const typename Site::Pack& gained) {
  const auto state = site.value(slot);
  site.store(slot, fma(site.relaxation(mechanism), state, gained));
  return state;
}

}  // namespace undula
