#pragma once

#include "solvers/physics/acoustic/anisotropic_scheme.hpp"

namespace undula::acoustic {

/// The transpose of AnisotropicScheme, linearised about the forward run. That scheme is not linear, so it is
/// not its own adjoint. Here the flow on the nodes gains the slope of the pressure times the Hessian of the
/// kinetic energy, which goes by the forward impulse of the same step.
///
/// A step begins with the forward run's impulse, ripple and gain in their own slots, and its velocity in
/// others. It adds to a sum for each coefficient, which times the volume of a cell is the derivative by that.
struct AnisotropicAdjoint : AnisotropicScheme {
  /// The slots that follow gain_slot().
  struct Slots {
    UNDULA_INLINE constexpr explicit Slots(int mechanisms)
        : forward_velocity(gain_slot(mechanisms) + 1),
          memories(forward_velocity + 3),
          sums(memories + mechanisms) {}

    int forward_velocity;
    int memories;  ///< For each mechanism, the derivative by its forward state.
    int sums;
  };

  template <int kHalf>
  static constexpr auto columns() {
    if constexpr (kHalf == 0) {
      return AnisotropicScheme::columns<0>();
    } else {
      constexpr auto kFlows = AnisotropicScheme::columns<1>();
      return std::array<Column, 3>{{kFlows[0], kFlows[1], {kRipple, -kRadius, kRadius}}};
    }
  }

  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    if constexpr (kHalf == 0) {
      update_velocity(site);
      update_node_flow(site);
      update_ripple(site, undo_modulus(site));
    } else {
      const auto spreading = divergence(site) - cells_in_volume(site) * ripple_of(site, kRipple);
      site.store(kP, site.value(kP) + Isotropic::change_of_pressure(site, kMechanisms, spreading));
    }
  }

 private:
  /// Some coefficients are zero, and so is what they have multiplied.
  template <class Pack>
  static UNDULA_INLINE Pack quotient(const Pack& product, const Pack& factor) {
    return product * (factor / fma(factor, factor, Pack::all(1e-36)));
  }

  template <class Site, class Pack>
  static UNDULA_INLINE void add_to_sum(const Site& site, int coefficient, const Pack& gain) {
    const int slot = Slots(site.mechanisms()).sums + coefficient;
    site.store(slot, site.shifted(slot, {}) + gain);
  }

  template <class Site, class Pack>
  static UNDULA_INLINE void take_from_own_sum(const Site& site, int coefficient, const Pack& loss) {
    add_to_sum(site, Isotropic::kBulk + 1 + site.mechanisms() + coefficient, Pack::all(0) - loss);
  }

  /// A supergrid stretches the cells, and the transposed ripple must allow for that.
  template <class Site>
  static UNDULA_INLINE typename Site::Pack cells_in_volume(const Site& site) {
    auto cells = site.scale(0, kOnNode);
    UNDULA_UNROLL
    for (int axis = 1; axis < 3; ++axis) {
      if (site.extends_in(axis)) cells = cells * site.scale(axis, kOnNode);
    }
    return cells;
  }

  template <class Site>
  static UNDULA_INLINE void update_velocity(const Site& site) {
    const auto d = Isotropic::gradient(site);
    UNDULA_UNROLL
    for (int c = 0; c < 3; ++c) {
      const auto buoyancy = site.coefficient(Isotropic::kBuoyancy + c);
      const auto forward = site.shifted(Slots(site.mechanisms()).forward_velocity + c, {});
      site.store(kV + c, fma(buoyancy, d[c][0], site.value(kV + c)));
      add_to_sum(site, Isotropic::kBuoyancy + c, (Site::Pack::all(0) - d[c][0]) * (forward / buoyancy));
    }
  }

  /// In the terms of flow_of(), with g for the slope of the adjoint pressure.
  template <class Site>
  static UNDULA_INLINE void update_node_flow(const Site& site) {
    using Pack = typename Site::Pack;
    const auto dot = [](const std::array<Pack, 3>& a, const std::array<Pack, 3>& b)
                         UNDULA_LAMBDA { return fma(a[2], b[2], fma(a[1], b[1], a[0] * b[0])); };
    const std::array<Pack, 3> axis{own(site, kAxis), own(site, kAxis + 1), own(site, kAxis + 2)};
    const std::array<Pack, 3> u{site.value(kImpulse), site.value(kImpulse + 1), site.value(kImpulse + 2)};
    const std::array<Pack, 3> g{centred_slope(site, kP, 0), centred_slope(site, kP, 1),
                                centred_slope(site, kP, 2)};
    const Pack size = dot(u, u) + Pack::all(1e-36);
    const Pack along = dot(axis, u);
    const Pack t = along * along / size;
    const Pack g_along = dot(axis, g);
    const Pack g_with_u = dot(u, g);
    const Pack turning = along * g_along - t * g_with_u;

    Pack value = own(site, kPolynomial + kDegree);
    Pack slope = Pack::all(0);
    Pack half_bend = Pack::all(0);
    UNDULA_UNROLL
    for (int n = kDegree - 1; n >= 0; --n) {
      half_bend = fma(half_bend, t, slope);
      slope = fma(slope, t, value);
      value = fma(value, t, own(site, kPolynomial + n));
    }
    const Pack change_of_slope = Pack::all(4) * half_bend * turning / size;
    const Pack of_axis = fma(change_of_slope, along, slope * g_along);
    UNDULA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const Pack gain = (value - t * slope) * g[a] + of_axis * axis[a] - change_of_slope * t * u[a];
      site.store(kNodeFlow + a, site.value(kNodeFlow + a) + gain);
      take_from_own_sum(site, kAxis + a, fma(of_axis, u[a], slope * along * g[a]));
    }
    Pack power = Pack::all(1);
    Pack slope_of_power = Pack::all(0);
    UNDULA_UNROLL
    for (int n = 0; n <= kDegree; ++n) {
      take_from_own_sum(site, kPolynomial + n, fma(power, g_with_u, slope_of_power * turning));
      slope_of_power = fma(slope_of_power, t, power);
      power = power * t;
    }
  }

  /// The adjoint pressure is the modulus, which may relax, times the derivative by the forward pressure. This
  /// returns that derivative, and adds to the sums of the modulus.
  template <class Site>
  static UNDULA_INLINE typename Site::Pack undo_modulus(const Site& site) {
    const int memories = Slots(site.mechanisms()).memories;
    const auto bulk = site.coefficient(Isotropic::kBulk);
    const auto forward_spreading = site.shifted(gain_slot(site.mechanisms()), {}) / bulk;
    auto instant = site.value(kP);
    for (int l = 0; l < site.mechanisms(); ++l)
      instant = instant - site.coefficient(Isotropic::kBulk + 1 + l) * site.shifted(memories + l, {});
    const auto by_pressure = instant / bulk;
    add_to_sum(site, Isotropic::kBulk, by_pressure * forward_spreading);
    for (int l = 0; l < site.mechanisms(); ++l) {
      const auto memory = site.shifted(memories + l, {});
      add_to_sum(site, Isotropic::kBulk + 1 + l, memory * forward_spreading);
      site.store(memories + l, site.relaxation(l) * memory - by_pressure);
    }
    return by_pressure;
  }

  template <class Site, class Pack>
  static UNDULA_INLINE void update_ripple(const Site& site, const Pack& by_pressure) {
    const Pack smoothing = own(site, kSmoothing);
    take_from_own_sum(site, kSmoothing, by_pressure * quotient(site.value(kRipple), smoothing));
    site.store(kRipple, quotient(smoothing * by_pressure, cells_in_volume(site)));
  }
};

}  // namespace undula::acoustic
