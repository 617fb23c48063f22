#pragma once

#include "solvers/physics/mechanical/medium_form.hpp"

namespace undula::elastic {

/// The velocity-stress update of one point, for every back end. It takes leapfrog steps of
///     rho dv/dt = div stress,    d stress/dt = lambda (div v) I + mu (grad v + transpose of grad v).
/// With attenuation each modulus relaxes as Modulus says, and each mechanism remembers six stresses. Shear
/// stress c is the one that lacks axis c. The grid is that of Virieux (Geophysics 51, 1986).
template <int kStencilRadius, MediumForm kMedium>
struct ElasticScheme : BasicScheme {
  enum Field { kV = 0, kNormal = 3, kShear = 6, kMechanisms = 9 };  ///< Six for each mechanism.
  /// The five moduli come once for the stress, and again for each mechanism.
  enum Coefficient { kBuoyancy = 0, kLambda = 3, kTwiceMu = 4, kMu = 5, kModuli = 5 };
  enum Dense { kHalfDensity = 0, kDenseLambda = 1, kQuarterCompliance = 2, kPLoss = 3, kShearLoss = 4 };

  static constexpr int kRadius = kStencilRadius;
  static constexpr int kFields = 9;
  static constexpr int kLayerMemories = 6;
  static constexpr int kDenseArrays = is_dense(kMedium) ? (relaxes(kMedium) ? 5 : 3) : 0;
  static constexpr int kArraysInMechanism = relaxes(kMedium) ? 6 : 0;
  static constexpr std::array kIdleSets{1U << (kV + 2) | 3U << kShear};  ///< P and SV waves.
  static constexpr int kReach = 2 * kRadius;
  static constexpr std::array<Phase, 2> kPhases{{{{kV, kNormal}}, {{kNormal, kFields}}}};

  /// Half 0 needs stress (axis, n) along each axis, and half 1 velocity n.
  template <int kHalf>
  static UNDULA_INLINE constexpr Derivative derivative(int axis, int n) {
    if (kHalf == 1) return {kV + n, n == axis ? kOnNode : kBetweenNodes};
    return n == axis ? Derivative{kNormal + n, kBetweenNodes} : Derivative{kShear + 3 - axis - n, kOnNode};
  }

  template <int kHalf>
  static constexpr std::array<Column, 3> columns() {
    std::array<Column, 3> read{};
    for (int n = 0; n < 3; ++n) {
      const Derivative across_planes = derivative<kHalf>(2, n);
      read[n] = {across_planes.field, across_planes.at - kRadius, across_planes.at + kRadius - 1};
    }
    return read;
  }

  /// Half 0 takes the velocity from step n - 1/2 to n + 1/2, and half 1 the stress from n to n + 1.
  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    if constexpr (kHalf == 0) {
      const std::array<typename Site::Pack, 3> old{site.value(kV), site.value(kV + 1), site.value(kV + 2)};
      const std::array<typename Site::Pack, 3> gain{buoyancy<kMedium>(site, 0), buoyancy<kMedium>(site, 1),
                                                    buoyancy<kMedium>(site, 2)};
      const auto d = derivatives<0>(site);
      UNDULA_UNROLL
      for (int c = 0; c < 3; ++c) site.store(kV + c, fma(gain[c], d[0][c] + d[1][c] + d[2][c], old[c]));
    } else {
      update_stress(site);
    }
  }

  /// Those that the velocities make in a step, times the spacing over the step.
  template <class Site>
  static UNDULA_INLINE std::array<typename Site::Pack, 6> strains(const Site& site) {
    const auto d = derivatives<1>(site);
    return {d[0][0], d[1][1], d[2][2], d[1][2] + d[2][1], d[0][2] + d[2][0], d[0][1] + d[1][0]};
  }

  /// Twice the strain energy, and rho v(n - 1/2) v(n + 1/2), in the terms of YeeScheme::energy.
  template <class Site, class Cell>
  static UNDULA_INLINE double energy(const Site& site, const Cell& cell) {
    const auto d = derivatives<0>(site);
    const int mechanisms = relaxes(kMedium) ? site.mechanisms() : 0;
    const auto stress = [&](int set, int n) UNDULA_LAMBDA -> double {
      return site.value((set == 0 ? int{kNormal} : kMechanisms + 6 * (set - 1)) + n).lane[0];
    };
    const auto modulus = [&](int set, int n)
                             UNDULA_LAMBDA -> double { return moduli_in_set(site, set)[n].lane[0]; };
    double sum = 0;
    UNDULA_UNROLL
    for (int c = 0; c < 3; ++c) {
      const double v = site.value(kV + c).lane[0];
      const double force = (d[0][c] + d[1][c] + d[2][c]).lane[0];
      sum += cell.share(c == 0, c == 1, c == 2) *
             (over_modulus(v * v, buoyancy<kMedium>(site, c).lane[0]) + v * force);
      sum += cell.share(c != 0, c != 1, c != 2) *
             spring_energy<1>(
                 site, mechanisms,
                 [&](int set) UNDULA_LAMBDA { return std::array<double, 1>{stress(set, 3 + c)}; },
                 [&](int set) UNDULA_LAMBDA { return modulus(set, 2 + c); });
    }
    // Each free face takes away one of the normal stresses. The others have a mean, and what is left.
    const double normals = 3 - cell.free_faces();
    if (normals == 0) return sum;
    const auto normal = [&](int set, int n)
                            UNDULA_LAMBDA { return cell.is_on_free_face(n) ? 0 : stress(set, n); };
    const auto mean = [&](int set) UNDULA_LAMBDA {
      return (normal(set, 0) + normal(set, 1) + normal(set, 2)) / normals;
    };
    const auto rest = [&](int set, int n)
                          UNDULA_LAMBDA { return cell.is_on_free_face(n) ? 0 : stress(set, n) - mean(set); };
    const double of_mean = spring_energy<1>(
        site, mechanisms, [&](int set) UNDULA_LAMBDA { return std::array<double, 1>{mean(set)}; },
        [&](int set) UNDULA_LAMBDA { return modulus(set, 0) + modulus(set, 1) / normals; });
    const double of_rest = spring_energy<3>(
        site, mechanisms,
        [&](int set) UNDULA_LAMBDA {
          return std::array<double, 3>{rest(set, 0), rest(set, 1), rest(set, 2)};
        },
        [&](int set) UNDULA_LAMBDA { return modulus(set, 1); });
    return sum + cell.share(0, 0, 0) * (of_mean + of_rest);
  }

  /// The five moduli at a site: those of the stress for set 0, and then those of each mechanism.
  template <class Site>
  static UNDULA_INLINE std::array<typename Site::Pack, kModuli> moduli_in_set(const Site& site, int set) {
    return set == 0 ? moduli(site) : defects(site, set - 1, moduli(site), losses(site));
  }

 private:
  template <int kHalf, class Site>
  static UNDULA_INLINE auto derivatives(const Site& site) {
    return site.template derivatives<3>(
        3 * kHalf, [](int axis, int n) UNDULA_LAMBDA { return derivative<kHalf>(axis, n); });
  }

  template <class Site>
  using Moduli = std::array<typename Site::Pack, kModuli>;

  /// Of a dense array, over the four nodes around each shear stress.
  template <class Site>
  static UNDULA_INLINE std::array<typename Site::Pack, 3> sums_on_faces(const Site& site, int array) {
    const auto at = [&](int i, int j, int k) UNDULA_LAMBDA { return site.dense(array, {i, j, k}); };
    return {(at(0, 0, 0) + at(0, 1, 0)) + (at(0, 0, 1) + at(0, 1, 1)),
            (at(0, 0, 0) + at(1, 0, 0)) + (at(0, 0, 1) + at(1, 0, 1)),
            (at(0, 0, 0) + at(1, 0, 0)) + (at(0, 1, 0) + at(1, 1, 0))};
  }

  template <class Site>
  static UNDULA_INLINE Moduli<Site> packed_moduli(const Site& site, int set) {
    const auto at = [&](int n) UNDULA_LAMBDA { return site.coefficient(set * kModuli + n); };
    return {at(kLambda), at(kTwiceMu), at(kMu), at(kMu + 1), at(kMu + 2)};
  }

  /// Lambda and twice mu at the node, then mu for each shear stress.
  template <class Site>
  static UNDULA_INLINE Moduli<Site> moduli(const Site& site) {
    using Pack = typename Site::Pack;
    if constexpr (is_dense(kMedium)) {
      const auto sums = sums_on_faces(site, kQuarterCompliance);
      return {site.dense(kDenseLambda, {}), Pack::all(0.5) / site.dense(kQuarterCompliance, {}),
              Pack::all(1) / sums[0], Pack::all(1) / sums[1], Pack::all(1) / sums[2]};
    } else {
      return packed_moduli(site, 0);
    }
  }

  /// What all mechanisms together gain, as a share of each modulus. The first is of lambda + 2 mu.
  template <class Site>
  static UNDULA_INLINE Moduli<Site> losses(const Site& site) {
    if constexpr (kMedium == MediumForm::dense_relaxing) {
      const auto sums = sums_on_faces(site, kShearLoss);
      const auto quarter = Site::Pack::all(0.25);
      return {site.dense(kPLoss, {}), site.dense(kShearLoss, {}), quarter * sums[0], quarter * sums[1],
              quarter * sums[2]};
    } else {
      return {};
    }
  }

  /// The moduli of one mechanism.
  template <class Site>
  static UNDULA_INLINE Moduli<Site> defects(const Site& site, int mechanism, const Moduli<Site>& m,
                                            const Moduli<Site>& lost) {
    if constexpr (is_dense(kMedium)) {
      const auto part = [&](int n) UNDULA_LAMBDA { return m[n] * site.share_of_loss(mechanism, lost[n]); };
      return {(m[0] + m[1]) * site.share_of_loss(mechanism, lost[0]) - part(1), part(1), part(2), part(3),
              part(4)};
    } else {
      return packed_moduli(site, 1 + mechanism);
    }
  }

  /// Hooke's law, for one of the six components. Shear strains are the engineer's: twice the tensor's.
  template <class Pack>
  static UNDULA_INLINE Pack hooke(const std::array<Pack, kModuli>& m, const std::array<Pack, 6>& strain,
                                  int n) {
    return n < 3 ? fma(m[1], strain[n], m[0] * (strain[0] + strain[1] + strain[2])) : m[n - 1] * strain[n];
  }

  template <class Site>
  static UNDULA_INLINE void update_stress(const Site& site) {
    std::array<typename Site::Pack, 6> stress;
    UNDULA_UNROLL
    for (int n = 0; n < 6; ++n) stress[n] = site.value(kNormal + n);
    const auto m = moduli(site);
    const auto lost = losses(site);
    const auto strain = strains(site);
    for (int l = 0; relaxes(kMedium) && l < site.mechanisms(); ++l) {
      const auto defect = defects(site, l, m, lost);
      std::array<typename Site::Pack, 6> gained;
      UNDULA_UNROLL
      for (int n = 0; n < 6; ++n) gained[n] = hooke(defect, strain, n);
      relax(site, l, kMechanisms + 6 * l, gained, stress);
    }
    UNDULA_UNROLL
    for (int n = 0; n < 6; ++n) site.store(kNormal + n, stress[n] + hooke(m, strain, n));
  }
};

}  // namespace undula::elastic
