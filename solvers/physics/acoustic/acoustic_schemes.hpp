#pragma once

#include "solvers/physics/mechanical/medium_form.hpp"

// The acoustic point updates, for every back end. See backends/site.hpp for what a site offers.
namespace undula::acoustic {

/// Constant density: p(n + 1) = 2 p(n) - p(n - 1) + (c dt)^2 laplacian(p(n)). The new pressure takes
/// the old one's place, so a step moves 16 bytes a point. Alford, Kelly and Boore (Geophysics 39, 1974)
/// give its accuracy.
template <int kStencilRadius>
struct PressureScheme : BasicScheme {
  enum Field { kNow = 0, kBefore = 1 };

  static constexpr bool kSecondDifferences = true;
  static constexpr bool kSwapsFields = true;
  static constexpr bool kHasEnergy = false;
  static constexpr std::array kIdleSets{0U};
  static constexpr int kRadius = kStencilRadius;
  static constexpr int kFields = 2;
  static constexpr int kLayerMemories = 2;
  static constexpr int kReach = 2 * kRadius;
  static constexpr std::array<Phase, 2> kPhases{{{{0, 1}, true}, {{kNow, kNow + 1}}}};

  template <int kHalf>
  static constexpr std::array<Column, 1> columns() {
    return {{{kNow, -kRadius, kRadius}}};
  }

  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    const auto now = site.value(kNow);
    const auto coasting = now + (now - site.value(kBefore));
    const auto speed_squared = site.coefficient(0);
    site.store(kBefore, fma(speed_squared, site.laplacian(kNow), coasting));
  }
};

/// Any density: rho dv/dt = -grad p, and dp/dt = -K div v. The coefficients carry both signs. The grid is
/// staggered as that of Levander (Geophysics 53, 1988).
template <int kStencilRadius, MediumForm kMedium>
struct VelocityScheme : BasicScheme {
  enum Field { kP = 0, kV = 1, kMechanisms = 4 };
  enum Coefficient { kBuoyancy = 0, kBulk = 3 };  ///< Each mechanism's bulk coefficient follows.
  enum Dense { kHalfDensity = 0, kDenseBulk = 1 };

  static constexpr int kRadius = kStencilRadius;
  static constexpr int kFields = 4;
  static constexpr int kLayerMemories = 2;
  static constexpr int kDenseArrays = kMedium == MediumForm::dense ? 2 : 0;
  static constexpr int kArraysInMechanism = relaxes(kMedium) ? 1 : 0;
  static constexpr std::array kIdleSets{1U << (kV + 2)};
  static constexpr int kReach = 2 * kRadius;
  static constexpr std::array<Phase, 2> kPhases{{{{kV, kV + 3}}, {{kP, kP + 1}}}};

  template <int kHalf>
  static constexpr std::array<Column, 1> columns() {
    return {{kHalf == 0 ? Column{kP, 1 - kRadius, kRadius} : Column{kV + 2, -kRadius, kRadius - 1}}};
  }

  /// Half 0 takes v from step n - 1/2 to n + 1/2, and half 1 takes p from n to n + 1.
  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    if constexpr (kHalf == 0) {
      const std::array<typename Site::Pack, 3> old{site.value(kV), site.value(kV + 1), site.value(kV + 2)};
      const std::array<typename Site::Pack, 3> gain{buoyancy<kMedium>(site, 0), buoyancy<kMedium>(site, 1),
                                                    buoyancy<kMedium>(site, 2)};
      const auto d = gradient(site);
      UNDULA_UNROLL
      for (int c = 0; c < 3; ++c) site.store(kV + c, fma(gain[c], d[c][0], old[c]));
    } else {
      std::array<typename Site::Pack, 1> pressure{site.value(kP)};
      const auto modulus = bulk(site);
      const auto spreading = divergence(site);
      for (int l = 0; kMedium == MediumForm::relaxing && l < site.mechanisms(); ++l) {
        relax<1>(site, l, kMechanisms + l, {site.coefficient(kBulk + 1 + l) * spreading}, pressure);
      }
      site.store(kP, fma(modulus, spreading, pressure[0]));
    }
  }

  template <class Site>
  static UNDULA_INLINE auto gradient(const Site& site) {
    return site.template derivatives<1>(0, [](int, int) UNDULA_LAMBDA {
      return Derivative{kP, kBetweenNodes};
    });
  }

  template <class Site>
  static UNDULA_INLINE typename Site::Pack divergence(const Site& site) {
    const auto d = site.template derivatives<1>(1, [](int axis, int) UNDULA_LAMBDA {
      return Derivative{kV + axis, kOnNode};
    });
    return d[0][0] + d[1][0] + d[2][0];
  }

  /// For the schemes that add to this one. It steps the mechanisms too, whose arrays start at a slot.
  template <class Site, class Pack>
  static UNDULA_INLINE Pack change_of_pressure(const Site& site, int first_mechanism, const Pack& spreading) {
    std::array<Pack, 1> change{bulk(site) * spreading};
    for (int l = 0; l < site.mechanisms(); ++l)
      relax<1>(site, l, first_mechanism + l, {site.coefficient(kBulk + 1 + l) * spreading}, change);
    return change[0];
  }

  /// p^2 / K + rho v(n - 1/2) v(n + 1/2), in the terms of YeeScheme::energy.
  template <class Site, class Cell>
  static UNDULA_INLINE double energy(const Site& site, const Cell& cell) {
    const auto d = gradient(site);
    double sum =
        -cell.share(0, 0, 0) *
        spring_energy<1>(
            site, kMedium == MediumForm::relaxing ? site.mechanisms() : 0,
            [&](int set) UNDULA_LAMBDA {
              return std::array<double, 1>{site.value(set == 0 ? int{kP} : kMechanisms + set - 1).lane[0]};
            },
            [&](int set)
                UNDULA_LAMBDA { return (set == 0 ? bulk(site) : site.coefficient(kBulk + set)).lane[0]; });
    UNDULA_UNROLL
    for (int c = 0; c < 3; ++c) {
      const double v = site.value(kV + c).lane[0];
      sum -= cell.share(c == 0, c == 1, c == 2) *
             (over_modulus(v * v, buoyancy<kMedium>(site, c).lane[0]) + v * d[c][0].lane[0]);
    }
    return sum;
  }

 private:
  template <class Site>
  static UNDULA_INLINE typename Site::Pack bulk(const Site& site) {
    return kMedium == MediumForm::dense ? site.dense(kDenseBulk, {}) : site.coefficient(kBulk);
  }
};

}  // namespace undula::acoustic
