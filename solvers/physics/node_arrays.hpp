#pragma once

#include <array>
#include <functional>
#include <span>

#include "solvers/geometry/painter.hpp"

namespace undula {

/// A medium that is held as arrays at the nodes. Kernels work a point's coefficients out from those at the
/// corners of its cell.
struct NodeArrays {
  static constexpr int kMostArrays = 5;
  /// The corners, with a bit for each storage axis. No kernel needs the farthest.
  static constexpr std::array kCorners{0, 1, 2, 4, 3, 5, 6};
  using Corners =
      std::array<std::array<double, kMostArrays>, kCorners.size()>;  ///< By those bits, then array.

  CoefficientRule rule;  ///< Of the arrays.
  int corners = 1;       ///< The first so many are needed.
  int coefficients = 1;
  std::function<void(const Corners& values, std::span<double> coefficients)> average{};

  /// From a point to each of the corners.
  static std::array<Index3, kCorners.size()> shifts_in(const Grid& grid);

  /// That of the coefficients.
  CoefficientRule averaged_rule(const Grid& grid) const;
};

}  // namespace undula
