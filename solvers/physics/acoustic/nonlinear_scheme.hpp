#pragma once

#include "solvers/physics/acoustic/acoustic_schemes.hpp"

namespace undula::acoustic {

/// VelocityScheme in a fluid that stiffens as it is compressed: dp/dt = -K (1 + 2 beta p / K) div v, with
/// beta = 1 + B / 2A. That is Westervelt's equation. Where a wave has steepened to a few cells, a viscosity
/// takes away what a shock would. It goes with the seventh difference of the pressure, so it leaves weak or
/// smooth waves alone.
struct NonlinearScheme : BasicScheme {
  using Linear = VelocityScheme<kWidestRadius, MediumForm::relaxing>;
  enum Field { kP = 0, kV = 1, kShockLoss = 4, kMechanisms = 5 };
  /// They follow those of the linear scheme. The first is beta / K.
  enum Coefficient { kStiffening = 0, kViscosity = 1, kCount = 2 };

  static constexpr int kRadius = kWidestRadius;  ///< At any order; a lower one has weights of zero.
  static constexpr int kFields = 5;
  static constexpr int kLayerMemories = 2;
  static constexpr int kArraysInMechanism = 1;
  static constexpr int kReach = 2 * kRadius;
  static constexpr std::array<Phase, 2> kPhases{{{{kV, kShockLoss + 1}}, {{kP, kP + 1}}}};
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
  /// What the viscosity carries from a point, which may be the one before, to the next along an axis.
  template <class Site, class Pack>
  static UNDULA_INLINE Pack viscous_flow(const Site& site, const Pack& viscosity, int axis, int from) {
    // More would take the time step past its limit.
    constexpr double kMostRate = 0.03;
    const auto fall = [&](int r) UNDULA_LAMBDA {
      return site.neighbour(kP, axis, from + 1 - r) - site.neighbour(kP, axis, from + r);
    };
    const Pack ripple =
        fma(Pack::all(35), fall(1), fma(Pack::all(-21), fall(2), Pack::all(7) * fall(3))) - fall(4);
    const Pack rate = viscosity * abs(ripple);
    return fall(1) * (rate / fma(rate, Pack::all(1 / kMostRate), Pack::all(1)));
  }

  template <class Site, class Pack>
  static UNDULA_INLINE Pack shock_loss(const Site& site, const Pack& viscosity, int axis) {
    const Pack here = viscosity * site.scale(axis, kOnNode);
    return viscous_flow(site, here, axis, 0) - viscous_flow(site, here, axis, -1);
  }
};

}  // namespace undula::acoustic
