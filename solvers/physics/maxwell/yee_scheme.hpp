#pragma once

#include <cmath>

#include "solvers/core/grid/pole_run.hpp"
#include "solvers/core/grid/scheme.hpp"
#include "solvers/core/portable.hpp"

namespace undula::maxwell {

/// The Yee update of one point, for every back end. It takes leapfrog steps of
///     mu dH/dt = -curl E,    eps dE/dt + sigma E + (the currents of any poles) = curl H.
/// Conductivity acts on the mean of the old and the new E, so the new E is one multiple of the old plus
/// another of the curl. Those are its two coefficients. The grid is that of Yee (IEEE Transactions on
/// Antennas and Propagation 14, 1966).
template <bool kPoles>
struct BasicYee : BasicScheme {
  // The first of three components each.
  enum Field { kE = 0, kH = 3 };
  enum Coefficient { kKeepE = 0, kGainE = 3, kGainH = 6 };

  static constexpr bool kCurlPair = true;
  static constexpr int kRadius = 1;
  static constexpr int kFields = 6;
  static constexpr int kCoefficients = 9;
  static constexpr int kLayerMemories = 4;
  static constexpr int kReach = 1;
  static constexpr std::array<Phase, 1> kPhases{{{{0, kFields}}}};
  static constexpr bool kDispersive = kPoles;  ///< Its packs are then ragged; see PoleRows.
  static constexpr std::array<unsigned, 3> kIdleSets{0b100011U, 0b011100U,
                                                     0U};  ///< TM, TE, and both at once.
  static_assert(kCoefficients == PoleRows::kScreening);
  /// It gives the same bits in the runs that have none, and can read their packs.
  using WithoutPoles = BasicYee<false>;

  template <int kHalf>
  static constexpr std::array<Column, 2> columns() {
    constexpr int kRead = kHalf == 0 ? kE : kH;
    return {{{kRead, -kHalf, 1 - kHalf}, {kRead + 1, -kHalf, 1 - kHalf}}};
  }

  /// Half 0 takes H from step n - 1/2 to n + 1/2, and half 1 takes E from n to n + 1.
  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    advance<kHalf>(site, curl_of<kHalf>(site));
  }

  /// Of E in half 0, and of H in half 1.
  template <int kHalf, class Site>
  static UNDULA_INLINE std::array<typename Site::Pack, 3> curl_of(const Site& site) {
    // Along each axis, the two components across it.
    const auto d = site.template derivatives<2>(2 * kHalf, [](int axis, int n) UNDULA_LAMBDA {
      return Derivative{(kHalf == 0 ? kE : kH) + (axis + 1 + n) % 3, kHalf == 0 ? kBetweenNodes : kOnNode};
    });
    return {d[1][0] - d[2][1], d[2][0] - d[0][1], d[0][0] - d[1][1]};
  }

  /// The part of an update that needs the medium, and no neighbours.
  template <int kHalf, class Site>
  static UNDULA_INLINE void advance(const Site& site, std::array<typename Site::Pack, 3> curl) {
    constexpr int kField = kHalf == 0 ? kH : kE;
    const std::array<typename Site::Pack, 3> old{site.value(kField), site.value(kField + 1),
                                                 site.value(kField + 2)};
    if constexpr (kPoles) step_poles<kHalf>(site, old, curl);
    UNDULA_UNROLL
    for (int c = 0; c < 3; ++c) {
      // The gain of H is negative: it carries the sign of Faraday's law.
      site.store(kField + c, kHalf == 0 ? fma(site.coefficient(kGainH + c), curl[c], old[c])
                                        : fma(site.coefficient(kGainE + c), curl[c],
                                              site.coefficient(kKeepE + c) * old[c]));
    }
  }

  /// eps E^2 + mu H(n - 1/2) H(n + 1/2), which the scheme conserves exactly, in units of dt / h.
  /// `cell.share(x, y, z)` weighs a component that lies between the nodes along the axes given as 1.
  template <class Site, class Cell>
  static UNDULA_INLINE double energy(const Site& site, const Cell& cell) {
    const auto curl_e = curl_of<0>(site);
    double sum = 0;
    UNDULA_UNROLL
    for (int c = 0; c < 3; ++c) {
      const double e = site.value(kE + c).lane[0];
      const double h = site.value(kH + c).lane[0];
      const double keep_e = site.coefficient(kKeepE + c).lane[0];
      const double gain_e = site.coefficient(kGainE + c).lane[0];
      const double gain_h = site.coefficient(kGainH + c).lane[0];
      if (gain_e != 0) sum += cell.share(c == 0, c == 1, c == 2) * e * e * (1 + keep_e) / (2 * gain_e);
      if constexpr (kPoles) sum += cell.share(c == 0, c == 1, c == 2) * energy_of_poles(site, c, e);
      if (gain_h != 0) sum -= cell.share(c != 0, c != 1, c != 2) * h * (h / gain_h + curl_e[c].lane[0]);
    }
    return sum;
  }

 private:
  /// What the poles hold in their motion and their displacement, less the part of that which follows E at
  /// once and so counts in the permittivity. The trapezoid rule conserves it where they have no friction.
  template <class Site>
  static UNDULA_INLINE double energy_of_poles(const Site& site, int c, double local) {
    const auto poles = site.poles();
    double sum = 0;
    if (poles.screened()) {
      const double screening = poles.load(poles.screening_row() + c).lane[0];
      const double by_charge = site.coefficient(PoleRows::kScreening + c).lane[0];
      local += screening;
      if (by_charge != 0) sum -= screening * screening / by_charge;
    }
    for (int pole = 0; pole < poles.poles(); ++pole) {
      const auto term = [&](PoleRows::Term row) UNDULA_LAMBDA {
        return double{site.coefficient(poles.coefficient_of(pole, row) + c).lane[0]};
      };
      const double direct = term(PoleRows::kDirect);
      const double driving = term(PoleRows::kDriving);
      const double damping = -term(PoleRows::kDamping);
      const double held = poles.load(poles.current_row(pole) + c).lane[0];
      if (driving == 0) {
        // It has no inertia, and its charge follows from its current.
        const double instant = direct / (2 - damping);
        const double drive = damping * instant * local - held;
        if (direct != 0)
          sum += (damping > 0 ? drive * drive / (2 * damping * instant) : 0) - instant * local * local;
        continue;
      }
      // Its equation of motion, scaled so that the three terms sum to 1.
      const double stiffness = -term(PoleRows::kRestoring) / 4;
      const double inertia = 1 - damping / 2 + stiffness;
      const double instant = (2 * direct - driving) / (4 * inertia);
      const double strength = driving / 4 + instant * stiffness;
      // The poles of a lossy mixture have no energy each of their own.
      if (!(std::abs(instant - strength) < strength / 2)) continue;
      const double charge =
          instant * local + (pole < poles.resonant() ? poles.load(poles.charge_row(pole) + c).lane[0] : 0);
      const double speed = (held + (direct - 2 * instant) * local + 2 * stiffness * charge) / (2 * inertia);
      sum += (stiffness * charge * charge + inertia * speed * speed) / strength - instant * local * local;
    }
    return sum;
  }

  template <int kHalf, class Site, class Vector>
  static UNDULA_INLINE void step_poles(const Site& site, const Vector& old, Vector& curl) {
    const auto poles = site.poles();
    constexpr int kAtOnce = decltype(poles)::kComponentsAtOnce;
    if ((kHalf == 0 ? poles.magnetic() : poles.poles()) == 0) return;
    UNDULA_UNROLL
    for (int first = 0; first < 3; first += kAtOnce)
      kHalf == 0 ? magnetize<kAtOnce>(site, poles, first, old, curl)
                 : polarize<kAtOnce>(site, poles, first, old, curl);
  }

  /// Steps the poles of N components by the old E, and takes their currents from the curl. What they owe to
  /// the new E is part of the permittivity; see dielectric.hpp.
  template <int N, class Site, class Poles, class Vector>
  static UNDULA_INLINE void polarize(const Site& site, const Poles& poles, int first, const Vector& old,
                                     Vector& curl) {
    using Some = std::array<typename Site::Pack, N>;
    const auto each = [](const auto& component) UNDULA_LAMBDA {
      Some values;
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n) values[n] = component(n);
      return values;
    };
    const auto load = [&](int row) UNDULA_LAMBDA {
      return each([&](int n) UNDULA_LAMBDA {
        return is_idle<Site>(kE + first + n) ? Site::Pack::all(0) : poles.load(row + first + n);
      });
    };
    const auto store = [&](int row, const Some& values) UNDULA_LAMBDA {
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n) {
        if (!is_idle<Site>(kE + first + n)) poles.store(row + first + n, values[n]);
      }
    };
    const auto add = [&](int coefficient, const Some& factor, const Some& to) UNDULA_LAMBDA {
      return each([&](int n) UNDULA_LAMBDA {
        return fma(site.coefficient(coefficient + first + n), factor[n], to[n]);
      });
    };
    const auto sum = [&](const Some& one, const Some& other) UNDULA_LAMBDA {
      return each([&](int n) UNDULA_LAMBDA { return one[n] + other[n]; });
    };
    Some local = each([&](int n) UNDULA_LAMBDA { return old[first + n]; });
    if (poles.screened()) local = sum(local, load(poles.screening_row()));
    Some total = each([](int) UNDULA_LAMBDA { return Site::Pack::all(0); });
    for (int pole = 0; pole < poles.poles(); ++pole) {
      const auto row_of = [&](PoleRows::Term term) UNDULA_LAMBDA { return poles.coefficient_of(pole, term); };
      const Some held = each([&](int n) UNDULA_LAMBDA {
        return is_idle<Site>(kE + first + n) ? Site::Pack::all(0) : poles.current(pole, first + n);
      });
      const Some current = add(row_of(PoleRows::kDirect), local, held);
      Some next = add(row_of(PoleRows::kDamping), current, add(row_of(PoleRows::kDriving), local, held));
      if (pole < poles.resonant()) {
        const Some charge = load(poles.charge_row(pole));
        next = add(row_of(PoleRows::kRestoring), charge, next);
        store(poles.charge_row(pole), sum(charge, current));
      }
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n) {
        if (!is_idle<Site>(kE + first + n)) poles.store_current(pole, first + n, next[n]);
      }
      total = sum(total, current);
    }
    UNDULA_UNROLL
    for (int n = 0; n < N; ++n) curl[first + n] = curl[first + n] - total[n];
    if (poles.screened())
      store(poles.screening_row(), add(PoleRows::kScreening, total, load(poles.screening_row())));
  }

  /// The same for the poles of the permeability, which have no inertia.
  template <int N, class Site, class Poles, class Vector>
  static UNDULA_INLINE void magnetize(const Site& site, const Poles& poles, int first, const Vector& old,
                                      Vector& curl) {
    for (int pole = 0; pole < poles.magnetic(); ++pole) {
      std::array<typename Site::Pack, N> held;
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n) held[n] = poles.load(3 * pole + first + n);
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n) {
        const int c = first + n;
        const auto current =
            fma(site.coefficient(PoleRows::of(pole, PoleRows::kDirect) + c), old[c], held[n]);
        poles.store(3 * pole + c,
                    fma(site.coefficient(PoleRows::of(pole, PoleRows::kDamping) + c), current, held[n]));
        curl[c] = curl[c] + current;
      }
    }
  }
};

using YeeScheme = BasicYee<false>;
using DispersiveYeeScheme = BasicYee<true>;

}  // namespace undula::maxwell
