#pragma once

#include "solvers/core/portable.hpp"

namespace undula::maxwell {

/// The Yee update of one point, for every back end. See backends/site.hpp for what a site offers.
struct YeeScheme {
  // The first of three components each.
  enum Field { kE = 0, kH = 3 };
  enum Coefficient { kKeepE = 0, kGainE = 3, kGainH = 6 };

  static constexpr int kFields = 6;
  static constexpr int kCoefficients = 9;
  static constexpr int kLayerMemories = 4;

  /// Half 0 takes H from step n - 1/2 to n + 1/2, and half 1 takes E from n to n + 1.
  template <int kHalf, class Site>
  static UNDULA_INLINE void update(const Site& site) {
    // All three are worked out before any is stored, so that they share their loads.
    const auto x = kHalf == 0 ? next_h(site, 0) : next_e(site, 0);
    const auto y = kHalf == 0 ? next_h(site, 1) : next_e(site, 1);
    const auto z = kHalf == 0 ? next_h(site, 2) : next_e(site, 2);
    constexpr int kField = kHalf == 0 ? kH : kE;
    site.store(kField + 0, x);
    site.store(kField + 1, y);
    site.store(kField + 2, z);
  }

  /// eps E^2 + mu H(n - 1/2) H(n + 1/2), which the scheme conserves exactly, in units of dt / h.
  /// `share(x, y, z)` weighs a component that lies between the nodes along the axes given as 1.
  template <class Site, class Share>
  static UNDULA_INLINE double energy(const Site& site, const Share& share) {
    double sum = 0;
    UNDULA_UNROLL
    for (int c = 0; c < 3; ++c) {
      const double e = site.value(kE + c).lane[0];
      const double h = site.value(kH + c).lane[0];
      const double keep_e = site.coefficient(kKeepE + c).lane[0];
      const double gain_e = site.coefficient(kGainE + c).lane[0];
      const double gain_h = site.coefficient(kGainH + c).lane[0];
      if (gain_e != 0) sum += share(c == 0, c == 1, c == 2) * e * e * (1 + keep_e) / (2 * gain_e);
      sum -= share(c != 0, c != 1, c != 2) * h * (h / gain_h + curl_e(site, c).lane[0]);
    }
    return sum;
  }

 private:
  template <class Site>
  static UNDULA_INLINE typename Site::Pack curl_e(const Site& site, int c) {
    const int a = (c + 1) % 3;
    const int b = (c + 2) % 3;
    return site.forward(kE + b, a, 0) - site.forward(kE + a, b, 1);
  }

  template <class Site>
  static UNDULA_INLINE typename Site::Pack curl_h(const Site& site, int c) {
    const int a = (c + 1) % 3;
    const int b = (c + 2) % 3;
    return site.backward(kH + b, a, 2) - site.backward(kH + a, b, 3);
  }

  /// The gain of H is negative: it carries the sign of Faraday's law.
  template <class Site>
  static UNDULA_INLINE typename Site::Pack next_h(const Site& site, int c) {
    return fma(site.coefficient(kGainH + c), curl_e(site, c), site.value(kH + c));
  }

  template <class Site>
  static UNDULA_INLINE typename Site::Pack next_e(const Site& site, int c) {
    return fma(site.coefficient(kGainE + c), curl_h(site, c), site.coefficient(kKeepE + c) * site.value(kE + c));
  }
};

}  // namespace undula::maxwell
