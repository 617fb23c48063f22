#pragma once

#include <algorithm>

#include "solvers/backends/lanes.hpp"
#include "solvers/backends/sweep.hpp"

namespace undula::gpu {

/// What one thread holds of a row: 16 bytes, the widest load.
template <class Real>
using ThreadPack = Lanes<Real, 16 / sizeof(Real)>;

/// How a sweep is cut into tiles, each marched through its planes by one block of threads.
struct Tiling {
  std::array<int, 3> size{};   ///< Packs, rows and planes in a tile.
  std::array<int, 3> tiles{};  ///< Along each axis.

  /// One for each pack of the tile, of the row below it, and of the column to its left.
  int threads() const { return size[0] * (size[1] + 1) + size[1]; }
  unsigned blocks() const { return static_cast<unsigned>(tiles[0]) * tiles[1] * tiles[2]; }
};

/// Tiles of even size, as near to the preferred shape as the grid allows.
inline Tiling tile(const std::array<int, 3>& packs, int most_threads, int multiprocessors) {
  constexpr int kPacksInRow = 32;
  constexpr int kPlanes = 16;
  constexpr int kBlocksPerMultiprocessor = 8;
  Tiling tiling;
  const auto cut = [&](int axis, Index most) {
    tiling.size[axis] = static_cast<int>(divide_up(packs[axis], divide_up(packs[axis], most)));
    if (axis == 0) tiling.size[0] = static_cast<int>(round_up(tiling.size[0], 4));  // whole 64-byte lines
    tiling.tiles[axis] = static_cast<int>(divide_up(packs[axis], tiling.size[axis]));
  };
  cut(0, kPacksInRow);
  cut(1, (most_threads - tiling.size[0]) / (tiling.size[0] + 1));
  const Index columns = Index{tiling.tiles[0]} * tiling.tiles[1];
  cut(2, std::clamp<Index>(columns * packs[2] / (kBlocksPerMultiprocessor * multiprocessors), 2, kPlanes));
  return tiling;
}

}  // namespace undula::gpu
