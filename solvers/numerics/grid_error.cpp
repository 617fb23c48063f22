#include "solvers/numerics/grid_error.hpp"

#include <algorithm>
#include <cmath>

namespace undula {

GridError grid_error(const std::array<double, 3>& spacings, const std::array<double, 3>& changes,
                     int order_of_scheme, double rounding) {
  constexpr double kLeastOrder = 0.5;
  constexpr double kMargin = 1.5;
  // No grid has the waves yet if they change by so much.
  constexpr double kMostChange = 0.5;
  const auto& [first, second, both] = changes;
  if (second <= rounding) return {std::nan(""), second + rounding, true};
  const auto fall = [&](int n, double order) {
    return std::pow(spacings[n] / spacings[2], order) - std::pow(spacings[n + 1] / spacings[2], order);
  };
  double low = -8;
  double high = 16.1;
  while (high - low > 1e-6) {
    const double order = (low + high) / 2;
    (fall(0, order) / fall(1, order) < first / second ? low : high) = order;
  }
  if (low < kLeastOrder || second > kMostChange) return {low, kMargin * (first + second), false};
  const double order = std::min<double>(low, order_of_scheme);
  // If the changes point different ways, some of the error is scatter from where surfaces fall in their
  // cells.
  const double scatter = std::min(first + second - both, second);
  return {low, kMargin * std::max(first / fall(0, order), second / fall(1, order)) + scatter / 2, true};
}

}  // namespace undula
