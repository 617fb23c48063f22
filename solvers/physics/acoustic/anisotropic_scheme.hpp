#pragma once

#include "solvers/physics/acoustic/acoustic_schemes.hpp"

namespace undula::acoustic {

/// P waves alone in anisotropic rock. With u the time integral of -grad p, the flow is the gradient by u of
/// the kinetic energy |u|^2 c(direction of u)^2 / (2 rho vp^2), where c is the phase speed. So the field
/// itself tells which way the wave goes, as for Xu and Zhou (Geophysics 79, 2014). There is one wave, and an
/// energy that is positive for any tilt and delta.
///
/// VelocityScheme takes the part of that energy that the slowest direction has. The rest lies on the nodes,
/// where centred differences give all of u. Unless the rock is elliptic, waves that cross make ripples a few
/// cells long, which steps of a finite length would feed. So an eighth difference of the pressure takes those
/// away.
struct AnisotropicScheme : BasicScheme {
  using Isotropic = VelocityScheme<kWidestRadius, MediumForm::relaxing>;
  enum Field { kP = 0, kV = 1, kNodeFlow = 4, kImpulse = 7, kRipple = 10, kMechanisms = 11 };
  /// They follow those of the isotropic scheme: the axis, a polynomial in the squared cosine to it, and the
  /// share of the shortest wave that a step takes away.
  enum Coefficient { kAxis = 0, kPolynomial = 3, kDegree = 4, kSmoothing = 8, kCount = 9 };

  static constexpr int kRadius = kWidestRadius;  ///< At any order; a lower one has weights of zero.
  static constexpr int kFields = 7;              ///< Those that both halves read.
  static constexpr int kLayerMemories = 2;
  static constexpr int kReach = 2 * kRadius;
  static constexpr std::array<Phase, 2> kPhases{{{{kV, kImpulse}}, {{kP, kP + 1}}}};
  static constexpr bool kHasEnergy = false;
  static constexpr std::array<Reads, 2> kReads{
      {{bits_of(kP, kNodeFlow) | bits_of(kImpulse, kRipple), 0, {0, int{Isotropic::kBulk} + 1 + kCount}},
       {bits_of(kP, kImpulse) | 1U << kRipple, 0, {Isotropic::kBulk, Isotropic::kBulk + 1}}}};

  template <int kHalf>
  static constexpr auto columns() {
    if constexpr (kHalf == 0) {
      return std::array<Column, 1>{{{kP, -kRadius, kRadius}}};
    } else {
      return std::array<Column, 2>{{{kV + 2, -kRadius, kRadius}, {kNodeFlow + 2, -kRadius, kRadius}}};
    }
  }

  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    if constexpr (kHalf == 0) {
      std::array<typename Site::Pack, 3> impulse;
      UNDULA_UNROLL
      for (int a = 0; a < 3; ++a) impulse[a] = site.value(kImpulse + a) + centred_slope(site, kP, a);
      const auto flow = flow_of(site, impulse);
      const auto ripple = own(site, kSmoothing) * ripple_of(site, kP);
      Isotropic::template update<0>(site);
      site.store(kRipple, ripple);
      UNDULA_UNROLL
      for (int a = 0; a < 3; ++a) {
        site.store(kImpulse + a, impulse[a]);
        site.store(kNodeFlow + a, flow[a]);
      }
    } else {
      const auto now = site.value(kP) - site.value(kRipple);
      const auto spreading = divergence(site);
      site.store(kP, now + Isotropic::change_of_pressure(site, kMechanisms, spreading));
      if (site.keeps_strains())
        site.store(gain_slot(site.mechanisms()), site.coefficient(Isotropic::kBulk) * spreading);
    }
  }

  /// For a gradient: the slot of what the pressure gains in a step by its first coefficient, sources
  /// included.
  static UNDULA_INLINE constexpr int gain_slot(int mechanisms) { return kMechanisms + mechanisms; }

 protected:
  template <class Site>
  static UNDULA_INLINE typename Site::Pack divergence(const Site& site) {
    const auto of_nodes = centred_slope(site, kNodeFlow, 0) + centred_slope(site, kNodeFlow + 1, 1) +
                          centred_slope(site, kNodeFlow + 2, 2);
    return Isotropic::divergence(site) + of_nodes;
  }

  template <class Site>
  static UNDULA_INLINE typename Site::Pack own(const Site& site, int coefficient) {
    return site.coefficient(Isotropic::kBulk + 1 + site.mechanisms() + coefficient);
  }

  template <class Site>
  static UNDULA_INLINE typename Site::Pack ripple_of(const Site& site, int field) {
    return ripple_along(site, field, 0) + ripple_along(site, field, 1) + ripple_along(site, field, 2);
  }

  /// It is the field itself for the shortest wave.
  template <class Site>
  static UNDULA_INLINE typename Site::Pack ripple_along(const Site& site, int field, int axis) {
    const auto twice = site.value(field) + site.value(field);
    auto sum = Site::Pack::all(0);
    UNDULA_UNROLL
    for (int r = 1; r <= kRadius; ++r) {
      const double weight = (r == 1 ? -56 : (r == 2 ? 28 : (r == 3 ? -8 : 1))) / 256.0;
      sum = fma(Site::Pack::all(weight),
                (site.neighbour(field, axis, r) + site.neighbour(field, axis, -r)) - twice, sum);
    }
    return sum;
  }

  template <class Site>
  static UNDULA_INLINE typename Site::Pack centred_slope(const Site& site, int field, int axis) {
    auto sum = Site::Pack::all(0);
    UNDULA_UNROLL
    for (int r = 1; r <= kRadius; ++r) {
      const double weight = (r == 1 ? 672 : (r == 2 ? -168 : (r == 3 ? 32 : -3))) / 840.0;
      sum =
          fma(Site::Pack::all(weight), site.neighbour(field, axis, r) - site.neighbour(field, axis, -r), sum);
    }
    return site.scale(axis, kOnNode) * sum;
  }

  /// The gradient of |u|^2 f(t) / 2, for the polynomial f and the squared cosine t.
  template <class Site, class Pack>
  static UNDULA_INLINE std::array<Pack, 3> flow_of(const Site& site, const std::array<Pack, 3>& u) {
    const std::array<Pack, 3> axis{own(site, kAxis), own(site, kAxis + 1), own(site, kAxis + 2)};
    const Pack along = fma(axis[2], u[2], fma(axis[1], u[1], axis[0] * u[0]));
    const Pack t = along * along / fma(u[2], u[2], fma(u[1], u[1], fma(u[0], u[0], Pack::all(1e-36))));
    Pack value = own(site, kPolynomial + kDegree);
    Pack slope = Pack::all(0);
    UNDULA_UNROLL
    for (int n = kDegree - 1; n >= 0; --n) {
      slope = fma(slope, t, value);
      value = fma(value, t, own(site, kPolynomial + n));
    }
    const Pack of_u = value - t * slope;
    const Pack of_axis = slope * along;
    return {fma(of_u, u[0], of_axis * axis[0]), fma(of_u, u[1], of_axis * axis[1]),
            fma(of_u, u[2], of_axis * axis[2])};
  }
};

}  // namespace undula::acoustic
