#pragma once

#include <algorithm>
#include <vector>

#include "solvers/core/grid/region.hpp"

namespace undula {

/// A surface z(x, y): flat triangles between the heights of a lattice, and level beyond it.
struct Terrain {
  Region region;  ///< Of the lattice, in x and y.
  std::array<Index, 2> count{1, 1};
  std::vector<double> heights;  ///< With x fastest.
  double down = -1;             ///< The sign of z in which depth grows.

  double height_of(Index i, Index j) const {
    return heights[std::clamp<Index>(j, 0, count[1] - 1) * count[0] + std::clamp<Index>(i, 0, count[0] - 1)];
  }

  double height_at(const Vec3& position) const {
    std::array<Index, 2> corner{};
    std::array<double, 2> along{};
    for (const int a : {0, 1}) {
      if (count[a] == 1) continue;
      const double index =
          std::clamp((position[a] - region.min[a]) / (region.max[a] - region.min[a]), 0.0, 1.0) *
          static_cast<double>(count[a] - 1);
      corner[a] = static_cast<Index>(index);
      along[a] = index - static_cast<double>(corner[a]);
    }
    // Each square is split along its rising diagonal.
    const auto [i, j] = corner;
    const double between = along[0] > along[1] ? height_of(i + 1, j) : height_of(i, j + 1);
    return height_of(i, j) + std::max(along[0], along[1]) * (between - height_of(i, j)) +
           std::min(along[0], along[1]) * (height_of(i + 1, j + 1) - between);
  }

  /// Of a position whose z is a depth.
  Vec3 point_under(const Vec3& position) const {
    return {position[0], position[1], height_at(position) + down * position[2]};
  }
};

}  // namespace undula
