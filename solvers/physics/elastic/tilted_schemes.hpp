#pragma once

#include "solvers/physics/elastic/elastic_scheme.hpp"
#include "solvers/physics/elastic/symmetric_entries.hpp"

// The four phases of a step in a solid of any stiffness. The staggered grid has the normal strains on the
// nodes, and each shear strain on faces of its own. A face bears its shear's own modulus. All the rest of the
// stiffness, and all the losses, act at the nodes on shear strains that are interpolated there, and the
// stresses go back to the faces by the transpose.
//
// A shear strain is first multiplied by the root of its modulus. Its square is then its energy, which an
// interpolation cannot raise. So the nodes never take away more than the faces hold, and the energy is
// positive however sharply the rock changes.
namespace undula::elastic {

/// Where the two schemes keep their arrays and their coefficients. Shear c is the one that lacks axis c.
struct TiltRows {
  /// After the stresses come the six strains of a step, and what the nodes hand back to each shear stress.
  enum Field {
    kV = 0,
    kNormal = 3,
    kShear = 6,
    kStrain = 9,
    kShearStrain = 12,
    kFromNodes = 15,
    kMechanisms = 18
  };

  enum Coefficient {
    kRoot = 3,        ///< Of each shear's modulus, on its face.
    kStiffness = 6,   ///< See stiffness_row(). It is less what the faces bear.
    kLossless = 27,   ///< The rest are only there with mechanisms.
    kOnFaces = 27,    ///< What the faces bear of each shear's entry.
    kVolume = 30,     ///< See RelativeStiffness.
    kFirstLoss = 36,  ///< A mechanism has a share of the whole stiffness, and then a bulk modulus besides.
    kInLoss = 2,
  };

  /// What a gradient needs, summed over the steps, in arrays after those of the mechanisms: the six strains
  /// at the nodes, and on the faces the shear strains and their stresses over the root.
  enum Kept { kKeptAtNodes = 0, kKeptStrains = 6, kKeptStresses = 9, kKept = 12 };

  static UNDULA_INLINE constexpr int stiffness_row(int a, int b) { return kStiffness + entry_of(a, b); }

  template <class Site>
  static UNDULA_INLINE void keep(const Site& site, int kept, const typename Site::Pack& gain) {
    const int slot = kMechanisms + 6 * site.mechanisms() + kept;
    if (site.keeps_strains()) site.store(slot, site.shifted(slot, {}) + gain);
  }
};

/// The first two phases: the velocities, and the strains that they make.
template <int kStencilRadius>
struct StrainScheme : BasicScheme, TiltRows {
  using Isotropic = ElasticScheme<kStencilRadius, MediumForm::packed>;

  static constexpr bool kHasEnergy = false;
  static constexpr int kRadius = kStencilRadius;
  static constexpr int kFields = 9;
  static constexpr int kLayerMemories = 6;
  static constexpr int kReach = 2 * kRadius;
  static constexpr std::array<Phase, 2> kPhases{{{{kV, kNormal}}, {{kShearStrain, kFromNodes}}}};
  static constexpr std::array<Reads, 2> kReads{
      {{bits_of(kV, kFields), 0, {0, kRoot}}, {bits_of(kV, kNormal), 0, {kRoot, kStiffness}}}};

  template <int kHalf>
  static constexpr std::array<Column, 3> columns() {
    return Isotropic::template columns<kHalf>();
  }

  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    if constexpr (kHalf == 0) {
      Isotropic::template update<0>(site);
      if (!site.is_amended()) return;
      UNDULA_UNROLL
      for (int n = 0; n < 6; ++n) site.store(kStrain + n, Site::Pack::all(0));
    } else {
      const auto strain = Isotropic::strains(site);
      UNDULA_UNROLL
      for (int n = 0; n < 6; ++n) {
        const auto scaled = n < 3 ? strain[n] : site.coefficient(kRoot + n - 3) * strain[n];
        site.store(kStrain + n, site.is_amended() ? site.value(kStrain + n) + scaled : scaled);
        if (n >= 3) keep(site, kKeptStrains + n - 3, strain[n]);
      }
    }
  }
};

/// The last two: the stresses at the nodes, and then those on the faces.
template <int kStencilRadius>
struct StressScheme : BasicScheme, TiltRows {
  static constexpr bool kHasEnergy = false;
  static constexpr int kRadius = kStencilRadius;
  static constexpr int kFields = 0;  ///< They are all the first scheme's.
  static constexpr int kLayerMemories = 0;
  static constexpr int kReach = 2 * kRadius;
  static constexpr std::array<Phase, 2> kPhases{{{{kFromNodes, kMechanisms}}, {{kNormal, kStrain}}}};
  static constexpr std::array<Reads, 2> kReads{{{bits_of(kNormal, kShear) | bits_of(kStrain, kShearStrain),
                                                 bits_of(kShearStrain, kFromNodes),
                                                 {kStiffness, kLossless}},
                                                {bits_of(kShear, kStrain) | bits_of(kShearStrain, kFromNodes),
                                                 bits_of(kFromNodes, kMechanisms),
                                                 {kRoot, kStiffness}}}};

  template <int kHalf>
  static constexpr std::array<Column, 1> columns() {
    return {{{kHalf == 0 ? int{kNormal} : int{kShear}, 0, 0}}};
  }

  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    if constexpr (kHalf == 0) {
      update_node(site);
    } else {
      const std::array<typename Site::Pack, 3> stress{shear_stress<0>(site), shear_stress<1>(site),
                                                      shear_stress<2>(site)};
      UNDULA_UNROLL
      for (int c = 0; c < 3; ++c) site.store(kShear + c, stress[c]);
    }
  }

 private:
  /// Of the two values at r - 1/2 cells from a point, for the polynomial through all within the radius.
  static UNDULA_INLINE constexpr double weight_at(int r) {
    if (kRadius == 2) return (r == 1 ? 9 : -1) / 16.0;
    return (r == 1 ? 1225 : (r == 2 ? -245 : (r == 3 ? 49 : -5))) / 2048.0;
  }

  /// From the faces of a shear to a node, or the other way.
  template <int kShearAxis, Stagger kTo, class Site>
  static UNDULA_INLINE typename Site::Pack interpolated(const Site& site, int field) {
    using Pack = typename Site::Pack;
    constexpr int kInner = kShearAxis == 0 ? 1 : 0;
    constexpr int kOuter = kShearAxis == 2 ? 1 : 2;
    const auto line = [&](int across) UNDULA_LAMBDA {
      const auto at = [&](int along) UNDULA_LAMBDA {
        return site.shifted(field, {kInner == 0 ? along : 0, kInner == 1 ? along : (kOuter == 1 ? across : 0),
                                    kOuter == 2 ? across : 0});
      };
      Pack sum = Pack::all(0);
      UNDULA_UNROLL
      for (int r = 1; r <= kRadius; ++r)
        sum = fma(Pack::all(weight_at(r)), at(kTo + r - 1) + at(kTo - r), sum);
      return sum;
    };
    // The lines share one copy of the code. A collapsed axis needs only one pair of them.
    const bool extends = site.extends_in(kOuter);
    Pack sum = Pack::all(0);
    for (int r = 1; r <= (extends ? kRadius : 1); ++r)
      sum = fma(Pack::all(extends ? weight_at(r) : 0.5), line(kTo + r - 1) + line(kTo - r), sum);
    return sum;
  }

  /// How many cells make a unit of volume, of the nodes or of the faces of a shear. A supergrid stretches
  /// them, and the transpose must allow for that. It is zero in the padding of a row.
  template <int kShearAxis = -1, class Site>
  static UNDULA_INLINE typename Site::Pack cells_in_volume(const Site& site) {
    const auto scale = [&](int axis) UNDULA_LAMBDA {
      return site.scale(axis, kShearAxis < 0 || axis == kShearAxis ? kOnNode : kBetweenNodes);
    };
    auto cells = scale(0);
    UNDULA_UNROLL
    for (int axis = 1; axis < 3; ++axis) {
      if (site.extends_in(axis)) cells = cells * scale(axis);
    }
    return cells;
  }

  template <class Site>
  static UNDULA_INLINE void update_node(const Site& site) {
    using Pack = typename Site::Pack;
    const std::array<Pack, 6> strain{site.value(kStrain),
                                     site.value(kStrain + 1),
                                     site.value(kStrain + 2),
                                     interpolated<0, kOnNode>(site, kShearStrain),
                                     interpolated<1, kOnNode>(site, kShearStrain + 1),
                                     interpolated<2, kOnNode>(site, kShearStrain + 2)};
    std::array<Pack, 6> gained;
    UNDULA_UNROLL
    for (int b = 0; b < 6; ++b) {
      UNDULA_UNROLL
      for (int a = 0; a <= b; ++a) {
        const Pack entry = site.coefficient(stiffness_row(a, b));
        gained[b] = a == 0 ? entry * strain[a] : fma(entry, strain[a], gained[b]);
        if (a < b) gained[a] = fma(entry, strain[b], gained[a]);
      }
    }
    if (site.mechanisms() > 0) take_losses(site, strain, gained);
    const Pack cells = cells_in_volume(site);
    const Pack volume = cells / fma(cells, cells, Pack::all(1e-36));
    UNDULA_UNROLL
    for (int n = 0; n < 3; ++n) gained[n] = gained[n] + site.value(kNormal + n);
    UNDULA_UNROLL
    for (int n = 0; n < 6; ++n) {
      n < 3 ? site.store(kNormal + n, gained[n]) : site.store(kFromNodes + n - 3, volume * gained[n]);
      keep(site, kKeptAtNodes + n, strain[n]);
    }
  }

  template <class Site, class Pack>
  static UNDULA_INLINE void take_losses(const Site& site, const std::array<Pack, 6>& strain,
                                        std::array<Pack, 6>& gained) {
    std::array<Pack, 6> whole = gained;
    std::array<Pack, 6> volume;
    Pack swelling = Pack::all(0);
    UNDULA_UNROLL
    for (int n = 0; n < 6; ++n) {
      if (n >= 3) whole[n] = fma(site.coefficient(kOnFaces + n - 3), strain[n], whole[n]);
      volume[n] = site.coefficient(kVolume + n);
      swelling = fma(volume[n], strain[n], swelling);
    }
    for (int l = 0; l < site.mechanisms(); ++l) {
      const Pack share = site.coefficient(kFirstLoss + kInLoss * l);
      const Pack tension = site.coefficient(kFirstLoss + kInLoss * l + 1) * swelling;
      std::array<Pack, 6> lost;
      UNDULA_UNROLL
      for (int n = 0; n < 6; ++n) lost[n] = fma(share, whole[n], tension * volume[n]);
      relax(site, l, kMechanisms + 6 * l, lost, gained);
    }
  }

  template <int kShearAxis, class Site>
  static UNDULA_INLINE typename Site::Pack shear_stress(const Site& site) {
    const auto gained = fma(cells_in_volume<kShearAxis>(site),
                            interpolated<kShearAxis, kBetweenNodes>(site, kFromNodes + kShearAxis),
                            site.value(kShearStrain + kShearAxis));
    keep(site, kKeptStresses + kShearAxis, gained);
    return fma(site.coefficient(kRoot + kShearAxis), gained, site.value(kShear + kShearAxis));
  }
};

}  // namespace undula::elastic
