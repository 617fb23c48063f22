#pragma once

#include "solvers/physics/acoustic/acoustic_schemes.hpp"

namespace undula::acoustic {

/// VelocityScheme in a fluid that stiffens as it is compressed: dp/dt = -K (1 + 2 beta p / K) div v, with
/// beta = 1 + B / 2A. That is Westervelt's equation. Where a wave has steepened to a few cells, a viscosity
/// takes away what a shock would. It goes with the slope of the pressure and acts by the highest difference,
/// so it leaves weak or smooth waves alone.
template <int kStencilRadius>
struct NonlinearScheme : BasicScheme {
  using Linear = VelocityScheme<kStencilRadius, MediumForm::relaxing>;
  enum Field { kP = 0, kV = 1, kShockLoss = 4, kMechanisms = 5 };
  /// They follow those of the linear scheme. The first is beta / K.
  enum Coefficient { kStiffening = 0, kViscosity = 1, kCount = 2 };

  static constexpr int kRadius = kStencilRadius;
  static constexpr int kFields = 5;
  static constexpr int kLayerMemories = 2;
  static constexpr int kArraysInMechanism = 1;
  static constexpr int kReach = 2 * kRadius;
  static constexpr std::array<Phase, 2> kPhases = Linear::kPhases;
  static constexpr bool kHasEnergy = false;

  template <int kHalf>
  static constexpr std::array<Column, 1> columns() {
    return {{{kHalf == 0 ? int{kP} : kV + 2, -kRadius, kRadius}}};
  }

  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    using Pack = typename Site::Pack;
    const int own = Linear::kBulk + 1 + site.mechanisms();
    if constexpr (kHalf == 0) {
      const Pack viscosity = site.coefficient(own + kViscosity);
      const Pack loss =
          shock_loss(site, viscosity, 0) + shock_loss(site, viscosity, 1) + shock_loss(site, viscosity, 2);
      Linear::template update<0>(site);
      site.store(kShockLoss, loss);
    } else {
      const Pack now = site.value(kP);
      const Pack left = now - site.value(kShockLoss);
      const Pack stiffening = site.coefficient(own + kStiffening);
      const Pack change = Linear::change_of_pressure(site, kMechanisms, Linear::divergence(site));
      site.store(kP, fma(fma(stiffening, now + now + change, Pack::all(1)), change, left));
    }
  }

 private:
  /// Of a difference of the order 2 kRadius that is 1 for the shortest wave.
  static UNDULA_INLINE constexpr double weight_at(int r) {
    if (kRadius == 2) return (r == 1 ? -4 : 1) / 16.0;
    return (r == 1 ? -56 : (r == 2 ? 28 : (r == 3 ? -8 : 1))) / 256.0;
  }

  template <class Site, class Pack>
  static UNDULA_INLINE Pack shock_loss(const Site& site, const Pack& viscosity, int axis) {
    // More would take the time step past its limit.
    constexpr double kMostLoss = 0.12;
    const Pack here = site.value(kP);
    Pack ripple = Pack::all(0);
    Pack variation = Pack::all(0);
    UNDULA_UNROLL
    for (int r = 1; r <= kRadius; ++r) {
      const Pack above = site.neighbour(kP, axis, r) - here;
      const Pack below = site.neighbour(kP, axis, -r) - here;
      ripple = fma(Pack::all(weight_at(r)), above + below, ripple);
      variation = variation + (abs(above) + abs(below));
    }
    const Pack rate = viscosity * variation * site.scale(axis, kOnNode);
    return ripple * (rate / fma(rate, Pack::all(1 / kMostLoss), Pack::all(1)));
  }
};

}  // namespace undula::acoustic
