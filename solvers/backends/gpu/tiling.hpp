#pragma once

#include <algorithm>
#include <vector>

#include "solvers/backends/gpu/devices.hpp"
#include "solvers/backends/lanes.hpp"

namespace undula::gpu {

/// What one thread holds of a row: 16 bytes, the widest load.
template <class Real>
using ThreadPack = Lanes<Real, 16 / sizeof(Real)>;

inline constexpr Index kMostBlocksInY = 65535;

/// How a sweep is cut into tiles, each marched through its planes by one block of threads.
struct Tiling {
  Tiling(const std::array<int, 3>& points, const std::array<int, 3>& tile) : size(tile) {
    for (int axis = 0; axis < 3; ++axis) tiles[axis] = static_cast<int>(divide_up(points[axis], size[axis]));
  }

  std::array<int, 3> size{};   ///< Points, rows and planes in a tile.
  std::array<int, 3> tiles{};  ///< Along each axis.

  unsigned blocks() const { return static_cast<unsigned>(tiles[0]) * tiles[1] * tiles[2]; }

  UNDULA_INLINE std::array<int, 3> corner_of(unsigned block) const {
    const unsigned column = block / tiles[0];
    return {static_cast<int>(block % tiles[0]) * size[0], static_cast<int>(column % tiles[1]) * size[1],
            static_cast<int>(column / tiles[1]) * size[2]};
  }

  UNDULA_INLINE std::array<int, 3> end_of(const std::array<int, 3>& corner,
                                          const std::array<int, 3>& points) const {
    return {std::min(corner[0] + size[0], points[0]), std::min(corner[1] + size[1], points[1]),
            std::min(corner[2] + size[2], points[2])};
  }
};

/// What a kernel needs of a block of threads.
struct BlockNeeds {
  int points_in_thread = 0;
  int most_threads = 0;
  int threads_in_multiprocessor = 0;  ///< Those that its registers let run at once.
  std::array<int, 3> rim{};           ///< The threads, rows and planes that it works on besides its tile.
};

/// The tiles worth timing for a kernel that redoes a rim, the least wasteful first.
std::vector<std::array<int, 3>> tiles_with_rim(const std::array<int, 3>& points, const BlockNeeds& needs,
                                               const Device& device);

/// The same for one that only reads its neighbours, through the caches.
std::vector<std::array<int, 3>> tiles_without_rim(const std::array<int, 3>& points, const BlockNeeds& needs,
                                                  const Device& device);

}  // namespace undula::gpu
