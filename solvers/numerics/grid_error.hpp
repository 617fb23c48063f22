#pragma once

#include <array>

namespace undula {

/// What the results of three grids tell of the error that is left in the finest.
struct GridError {
  double order = 0;  ///< The power of the spacing that the changes go as; NaN if they are mere rounding.
  double error = 0;
  bool converges = true;
};

/// Richardson's estimate, with a margin as in Roache's grid convergence index. `changes` are the relative
/// sizes of the differences from the first result to the second, from the second to the third, and from the
/// first to the third. The spacings fall. The order is not trusted beyond that of the scheme.
GridError grid_error(const std::array<double, 3>& spacings, const std::array<double, 3>& changes,
                     int order_of_scheme, double rounding);

}  // namespace undula
