#pragma once

#include <array>

#include "solvers/core/grid/scheme.hpp"
#include "solvers/core/portable.hpp"

// The tasks that sum up the energy that sound carries and leaves behind.

namespace undula {

/// Adds the products of two records, times a weight, to a total for each point.
template <class Real>
struct AddProducts {
  Index count = 0;
  double weight = 0;
  const Real* first = nullptr;
  const Real* second = nullptr;
  double* totals = nullptr;

  UNDULA_INLINE void operator()(Index n) const { totals[n] += weight * first[n] * second[n]; }
};

/// Follows the relaxation mechanisms of a fluid through one step, from its pressure alone, and adds what
/// their dashpots turn into heat. Each is a spring and a dashpot in series, stepped by the trapezoid rule.
template <class Real>
struct Dissipate {
  Index count = 0;
  int mechanisms = 0;
  std::array<double, kMostMechanisms> kept{};  ///< See Weights::relaxation.
  double weight = 0;
  const Real* pressure = nullptr;
  const Real* shock_loss =
      nullptr;  ///< What a viscosity took off it in that step, which is heat too; or null.
  /// Rows of `count` values: the strain that a step takes for a unit of pressure, then each spring's modulus.
  const Real* moduli = nullptr;
  double* state = nullptr;  ///< Likewise: the pressure a step ago, then each spring's strain.
  double* totals = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    const double lost = shock_loss != nullptr ? shock_loss[n] : 0;
    double heat = moduli[n] * lost * (state[n] + pressure[n]) / 2;
    double load = pressure[n] + lost - state[n];
    state[n] = pressure[n];
    UNDULA_UNROLL
    for (int l = 0; l < kMostMechanisms; ++l) {
      if (l < mechanisms) load += moduli[(1 + l) * count + n] * (1 - kept[l]) * state[(1 + l) * count + n];
    }

    UNDULA_UNROLL
    for (int l = 0; l < kMostMechanisms; ++l) {
      if (l >= mechanisms) continue;
      double& strain = state[(1 + l) * count + n];
      const double before = strain;
      strain = kept[l] * before + (1 + kept[l]) / 2 * moduli[n] * load;
      heat += moduli[(1 + l) * count + n] * (1 - kept[l]) / (2 + 2 * kept[l]) * (before + strain) *
              (before + strain);
    }
    totals[n] += weight * heat;
  }
};

}  // namespace undula
