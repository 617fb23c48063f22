#pragma once

#include "solvers/physics/elastic/elastic_scheme.hpp"

namespace undula::elastic {

/// ElasticScheme for a solid with three planes of symmetry along the grid's.
template <int kStencilRadius>
struct OrthotropicScheme : BasicScheme {
  using Isotropic = ElasticScheme<kStencilRadius, MediumForm::packed>;
  enum Field { kV = 0, kNormal = 3, kShear = 6, kMechanisms = 9 };
  /// The nine moduli come once for the stress, and again for each mechanism: see normal_modulus(), and then
  /// one for each shear.
  enum Coefficient { kFirstModulus = 3, kOfShear = 6, kModuli = 9 };

  static constexpr bool kHasEnergy = false;
  static constexpr int kRadius = kStencilRadius;
  static constexpr int kFields = 9;
  static constexpr int kLayerMemories = 6;
  static constexpr int kArraysInMechanism = 6;
  static constexpr int kReach = 2 * kRadius;
  static constexpr auto kPhases = Isotropic::kPhases;
  static constexpr std::array<Reads, 2> kReads{
      {{bits_of(kV, kFields), 0, {0, 3}}, {bits_of(kV, kFields), 0, {3, kFirstModulus + kModuli}}}};
  static constexpr auto kIdleSets = Isotropic::kIdleSets;

  /// The place among the nine of the modulus between two normal stresses.
  static UNDULA_INLINE constexpr int normal_modulus(int a, int b) { return a == b ? a : 6 - a - b; }

  template <int kHalf>
  static constexpr std::array<Column, 3> columns() {
    return Isotropic::template columns<kHalf>();
  }

  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    if constexpr (kHalf == 0) {
      Isotropic::template update<0>(site);
    } else {
      update_stress(site);
    }
  }

 private:
  template <class Site, class Pack>
  static UNDULA_INLINE std::array<Pack, 6> hooke(const Site& site, int set,
                                                 const std::array<Pack, 6>& strain) {
    const auto modulus = [&](int n)
                             UNDULA_LAMBDA { return site.coefficient(kFirstModulus + set * kModuli + n); };
    std::array<Pack, 6> stress;
    UNDULA_UNROLL
    for (int n = 0; n < 6; ++n) {
      stress[n] =
          n < 3
              ? fma(modulus(normal_modulus(n, 2)), strain[2],
                    fma(modulus(normal_modulus(n, 1)), strain[1], modulus(normal_modulus(n, 0)) * strain[0]))
              : modulus(kOfShear + n - 3) * strain[n];
    }
    return stress;
  }

  template <class Site>
  static UNDULA_INLINE void update_stress(const Site& site) {
    std::array<typename Site::Pack, 6> stress;
    UNDULA_UNROLL
    for (int n = 0; n < 6; ++n) stress[n] = site.value(kNormal + n);
    const auto strain = Isotropic::strains(site);
    const auto gained = hooke(site, 0, strain);
    for (int l = 0; l < site.mechanisms(); ++l)
      relax(site, l, kMechanisms + 6 * l, hooke(site, 1 + l, strain), stress);
    UNDULA_UNROLL
    for (int n = 0; n < 6; ++n) site.store(kNormal + n, stress[n] + gained[n]);
  }
};

}  // namespace undula::elastic
