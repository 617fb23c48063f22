#pragma once

#include "solvers/core/constants.hpp"
#include "solvers/core/vector.hpp"

namespace undula {

inline double sinc(double x) { return x == 0 ? 1 : std::sin(kPi * x) / (kPi * x); }

/// The Kaiser window, 1 at 0 and nothing beyond -1 and 1. A larger `shape` trades a wider
/// transition for less ripple.
inline double kaiser(double x, double shape) {
  const auto bessel_i0 = [](double z) {
    double sum = 1;
    double term = 1;
    for (int n = 1; term > 1e-17 * sum; ++n) sum += term *= square(z / (2 * n));
    return sum;
  };
  return std::abs(x) > 1 ? 0 : bessel_i0(shape * std::sqrt(1 - x * x)) / bessel_i0(shape);
}

}  // namespace undula
