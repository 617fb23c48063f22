#pragma once

#include "solvers/physics/elastic/elastic_scheme.hpp"

// The point updates of anisotropic solids, for every back end. See backends/site.hpp for what a site offers.

namespace undula::elastic {

/// Where the tilted schemes keep their arrays and their coefficients. Shear c is the one that lacks axis c.
struct TiltRows {
  /// Three arrays each: a shear's own strain, and then its stress; what the normal strains add to each
  /// shear; and what each earlier shear adds to a later one, by pair().
  enum Field { kOwn = 9, kFromNodes = 12, kFromFaces = 15, kEnd = 18 };
  /// The factors of those additions, the first by shear and then axis; and what their sum is multiplied by.
  enum Coefficient { kOfNormals = 3, kOfShears = 12, kGain = 15, kCount = 18 };

  /// What a gradient needs, summed over the steps, in arrays after those of the mechanisms: the six strains;
  /// the shears with their additions; their stresses at the nodes; and those at the earlier shears, by
  /// pair().
  enum Kept { kStrains = 0, kWholeShears = 6, kAtNodes = 9, kAtFaces = 12, kKept = 15 };

  static UNDULA_INLINE constexpr int pair(int later, int earlier) { return later + earlier - 1; }

  template <class Site>
  static UNDULA_INLINE void keep(const Site& site, int kept, const typename Site::Pack& gain) {
    const int slot = kEnd + 6 * site.mechanisms() + kept;
    if (site.keeps_strains()) site.store(slot, site.shifted(slot, {}) + gain);
  }
};

/// ElasticScheme for a solid with three planes of symmetry along the grid's. With `kTilted` it only begins
/// the stresses, and leaves the strains that TiltScheme needs to finish them.
template <int kStencilRadius, bool kTilted>
struct OrthotropicScheme : BasicScheme {
  using Isotropic = ElasticScheme<kStencilRadius, MediumForm::packed>;
  enum Field { kV = 0, kNormal = 3, kShear = 6, kMechanisms = kTilted ? int{TiltRows::kEnd} : 9 };
  /// The nine moduli come once for the stress, and again for each mechanism: see normal_modulus(), and then
  /// one for each shear.
  enum Coefficient { kFirstModulus = kTilted ? int{TiltRows::kCount} : 3, kOfShear = 6, kModuli = 9 };

  static constexpr bool kHasEnergy = false;
  static constexpr int kRadius = kStencilRadius;
  static constexpr int kFields = 9;
  static constexpr int kLayerMemories = 6;
  static constexpr int kArraysInMechanism = kTilted ? 0 : 6;
  static constexpr int kReach = 2 * kRadius;
  static constexpr std::array<Phase, 2> kPhases{
      {{{kV, kNormal}},
       {kTilted ? FieldRange{TiltRows::kFromNodes, TiltRows::kEnd} : FieldRange{kNormal, kFields}}}};
  static constexpr std::array<Reads, 2> kReads{{{bits_of(kV, kFields), 0, {0, 3}},
                                                {bits_of(kV, kTilted ? int{kShear} : kFields),
                                                 0,
                                                 {3, kFirstModulus + (kTilted ? kOfShear : kModuli)}}}};
  static constexpr auto kIdleSets = [] {
    if constexpr (kTilted) {
      return std::array<unsigned, 0>{};
    } else {
      return Isotropic::kIdleSets;
    }
  }();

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
      if constexpr (kTilted) clear_for_amendments(site);
    } else {
      update_stress(site);
    }
  }

 private:
  static constexpr int kStresses = kTilted ? 3 : 6;  ///< That it advances.

  template <class Site, class Pack>
  static UNDULA_INLINE std::array<Pack, kStresses> hooke(const Site& site, int set,
                                                         const std::array<Pack, 6>& strain) {
    const auto modulus = [&](int n)
                             UNDULA_LAMBDA { return site.coefficient(kFirstModulus + set * kModuli + n); };
    std::array<Pack, kStresses> stress;
    UNDULA_UNROLL
    for (int n = 0; n < kStresses; ++n) {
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
    std::array<typename Site::Pack, kStresses> stress;
    UNDULA_UNROLL
    for (int n = 0; n < kStresses; ++n) stress[n] = site.value(kNormal + n);
    const auto d = site.template derivatives<3>(
        3, [](int axis, int n) UNDULA_LAMBDA { return Isotropic::template derivative<1>(axis, n); });
    const std::array<typename Site::Pack, 6> strain{d[0][0],           d[1][1],           d[2][2],
                                                    d[1][2] + d[2][1], d[0][2] + d[2][0], d[0][1] + d[1][0]};
    const auto gained = hooke(site, 0, strain);
    for (int l = 0; l < site.mechanisms(); ++l)
      relax(site, l, kMechanisms + 6 * l, hooke(site, 1 + l, strain), stress);
    UNDULA_UNROLL
    for (int n = 0; n < kStresses; ++n) site.store(kNormal + n, stress[n] + gained[n]);
    if constexpr (kTilted) hand_on(site, strain);
  }

  template <class Site>
  static UNDULA_INLINE void clear_for_amendments(const Site& site) {
    if (!site.is_amended()) return;
    UNDULA_UNROLL
    for (int slot = TiltRows::kOwn; slot < TiltRows::kEnd; ++slot) site.store(slot, Site::Pack::all(0));
  }

  template <class Site, class Pack>
  static UNDULA_INLINE void hand_on(const Site& site, const std::array<Pack, 6>& strain) {
    const auto put = [&](int slot, const Pack& value) UNDULA_LAMBDA {
      site.store(slot, site.is_amended() ? site.value(slot) + value : value);
    };
    UNDULA_UNROLL
    for (int c = 0; c < 3; ++c) {
      const auto factor = [&](int a)
                              UNDULA_LAMBDA { return site.coefficient(TiltRows::kOfNormals + 3 * c + a); };
      TiltRows::keep(site, TiltRows::kStrains + c, strain[c]);
      TiltRows::keep(site, TiltRows::kStrains + 3 + c, strain[3 + c]);
      put(TiltRows::kOwn + c, strain[3 + c]);
      put(TiltRows::kFromNodes + c,
          fma(factor(2), strain[2], fma(factor(1), strain[1], factor(0) * strain[0])));
      UNDULA_UNROLL
      for (int earlier = 0; earlier < c; ++earlier) {
        const int pair = TiltRows::pair(c, earlier);
        put(TiltRows::kFromFaces + pair, site.coefficient(TiltRows::kOfShears + pair) * strain[3 + earlier]);
      }
    }
  }
};

/// The last two phases of a step in any solid. Its stiffness is factored as transposed(L) D L, where D is
/// orthotropic, and L adds to each shear strain some of the strains before it. Those lie elsewhere in the
/// cell, so half 0 interpolates them, and half 1 takes the stresses back by the transpose. The energy is then
/// a sum of squares, however sharply the rock changes.
template <int kStencilRadius>
struct TiltScheme : BasicScheme, TiltRows {
  using Begun = OrthotropicScheme<kStencilRadius, true>;

  static constexpr bool kHasEnergy = false;
  static constexpr int kRadius = kStencilRadius;
  static constexpr int kFields = 0;  ///< They are all the first scheme's.
  static constexpr int kLayerMemories = 0;
  static constexpr int kReach = 2 * kRadius;
  static constexpr std::array<Phase, 2> kPhases{{{{kOwn, kFromNodes}}, {{Begun::kNormal, Begun::kFields}}}};
  static constexpr std::array<Reads, 2> kReads{
      {{bits_of(kOwn, kFromNodes), bits_of(kFromNodes, kEnd), {kGain, kCount}},
       {bits_of(Begun::kNormal, Begun::kFields), bits_of(kOwn, kFromNodes), {kOfNormals, kCount}}}};

  template <int kHalf>
  static constexpr std::array<Column, 1> columns() {
    return {{{kHalf == 0 ? int{kOwn} : int{Begun::kNormal}, 0, 0}}};
  }

  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    if constexpr (kHalf == 0) {
      shear<0>(site);
      shear<1>(site);
      shear<2>(site);
    } else {
      finish_normals(site);
      finish_shear<0>(site);
      finish_shear<1>(site);
      finish_shear<2>(site);
    }
  }

 private:
  /// As a place in the cell, beside the faces 0 to 2.
  static constexpr int kNode = 3;

  static UNDULA_INLINE constexpr Stagger stagger_of(int place, int axis) {
    return place == kNode || place == axis ? kOnNode : kBetweenNodes;
  }

  /// Of the two values at r - 1/2 cells from a point, for the polynomial through all within the radius.
  static UNDULA_INLINE constexpr double weight_at(int r) {
    if (kRadius == 2) return (r == 1 ? 9 : -1) / 16.0;
    return (r == 1 ? 1225 : (r == 2 ? -245 : (r == 3 ? 49 : -5))) / 2048.0;
  }

  template <class Pack, class ValueAt>
  static UNDULA_INLINE Pack midway(Stagger to, const ValueAt& value_at) {
    Pack sum = Pack::all(0);
    UNDULA_UNROLL
    for (int r = 1; r <= kRadius; ++r)
      sum = fma(Pack::all(weight_at(r)), value_at(to + r - 1) + value_at(to - r), sum);
    return sum;
  }

  /// Any two places differ along two axes.
  template <int kFrom, int kTo, class Site>
  static UNDULA_INLINE typename Site::Pack interpolated(const Site& site, int field) {
    using Pack = typename Site::Pack;
    constexpr int kSame = kFrom == kNode ? kTo : (kTo == kNode ? kFrom : 3 - kFrom - kTo);
    constexpr int kInner = kSame == 0 ? 1 : 0;
    constexpr int kOuter = kSame == 2 ? 1 : 2;
    const auto line = [&](int across) UNDULA_LAMBDA {
      return midway<Pack>(stagger_of(kTo, kInner), [&](int along) UNDULA_LAMBDA {
        return site.shifted(field, {kInner == 0 ? along : 0, kInner == 1 ? along : (kOuter == 1 ? across : 0),
                                    kOuter == 2 ? across : 0});
      });
    };
    // The lines share one copy of the code. A collapsed axis needs only one pair of them.
    const bool extends = site.extends_in(kOuter);
    constexpr int kTarget = stagger_of(kTo, kOuter);
    Pack sum = Pack::all(0);
    for (int r = 1; r <= (extends ? kRadius : 1); ++r)
      sum = fma(Pack::all(extends ? weight_at(r) : 0.5), line(kTarget + r - 1) + line(kTarget - r), sum);
    return sum;
  }

  /// How many of the cells at a place make a unit of volume. A supergrid stretches them, and the transpose
  /// must allow for that. It is zero in the padding of a row.
  template <class Site>
  static UNDULA_INLINE typename Site::Pack cells_in_volume(const Site& site, int place) {
    auto cells = site.scale(0, stagger_of(place, 0));
    UNDULA_UNROLL
    for (int axis = 1; axis < 3; ++axis) {
      if (site.extends_in(axis)) cells = cells * site.scale(axis, stagger_of(place, axis));
    }
    return cells;
  }

  /// Leaves what a shear stress gains by D, times the volume of its cell.
  template <int kFace, class Site>
  static UNDULA_INLINE void shear(const Site& site) {
    using Pack = typename Site::Pack;
    Pack added = interpolated<kNode, kFace>(site, kFromNodes + kFace);
    if constexpr (kFace > 0) added = added + interpolated<0, kFace>(site, kFromFaces + pair(kFace, 0));
    if constexpr (kFace > 1) added = added + interpolated<1, kFace>(site, kFromFaces + pair(kFace, 1));
    const Pack gain = site.coefficient(kGain + kFace);
    const Pack strain = fma(gain, added, site.value(kOwn + kFace));
    keep(site, kWholeShears + kFace, strain);
    const auto by_modulus = [&](int set) UNDULA_LAMBDA {
      return std::array<Pack, 1>{
          site.coefficient(Begun::kFirstModulus + set * Begun::kModuli + Begun::kOfShear + kFace) * strain};
    };
    std::array<Pack, 1> stress = by_modulus(0);
    for (int l = 0; l < site.mechanisms(); ++l)
      relax(site, l, Begun::kMechanisms + 6 * l + 3 + kFace, by_modulus(1 + l), stress);
    const Pack cells = cells_in_volume(site, kFace);
    site.store(kOwn + kFace, gain * stress[0] * (cells / fma(cells, cells, Pack::all(1e-36))));
  }

  template <class Site>
  static UNDULA_INLINE void finish_normals(const Site& site) {
    const auto cells = cells_in_volume(site, kNode);
    const std::array<typename Site::Pack, 3> shears{cells * interpolated<0, kNode>(site, kOwn),
                                                    cells * interpolated<1, kNode>(site, kOwn + 1),
                                                    cells * interpolated<2, kNode>(site, kOwn + 2)};
    std::array<typename Site::Pack, 3> stress;
    UNDULA_UNROLL
    for (int n = 0; n < 3; ++n) {
      const auto factor = [&](int c) UNDULA_LAMBDA { return site.coefficient(kOfNormals + 3 * c + n); };
      stress[n] = site.value(Begun::kNormal + n) +
                  fma(factor(2), shears[2], fma(factor(1), shears[1], factor(0) * shears[0]));
    }
    UNDULA_UNROLL
    for (int n = 0; n < 3; ++n) {
      site.store(Begun::kNormal + n, stress[n]);
      keep(site, kAtNodes + n, shears[n]);
    }
  }

  /// What the stress of one shear gains from that of a later one.
  template <int kLater, int kFace, class Site, class Pack>
  static UNDULA_INLINE Pack from_later(const Site& site, const Pack& cells) {
    const Pack here = cells * interpolated<kLater, kFace>(site, kOwn + kLater);
    keep(site, kAtFaces + pair(kLater, kFace), here);
    return site.coefficient(kOfShears + pair(kLater, kFace)) * here;
  }

  template <int kFace, class Site>
  static UNDULA_INLINE void finish_shear(const Site& site) {
    const auto cells = cells_in_volume(site, kFace);
    const auto before = site.value(Begun::kShear + kFace);
    auto gained = cells * site.value(kOwn + kFace) / site.coefficient(kGain + kFace);
    if constexpr (kFace < 1) gained = gained + from_later<1, kFace>(site, cells);
    if constexpr (kFace < 2) gained = gained + from_later<2, kFace>(site, cells);
    site.store(Begun::kShear + kFace, before + gained);
  }
};

}  // namespace undula::elastic
