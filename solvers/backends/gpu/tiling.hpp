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

  unsigned blocks() const { return static_cast<unsigned>(tiles[0]) * tiles[1] * tiles[2]; }

  /// The first pack, row and plane of a block's tile.
  UNDULA_INLINE std::array<int, 3> corner_of(unsigned block) const {
    const unsigned column = block / tiles[0];
    return {static_cast<int>(block % tiles[0]) * size[0], static_cast<int>(column % tiles[1]) * size[1],
            static_cast<int>(column / tiles[1]) * size[2]};
  }

  /// One for each pack of the tile, of the row below it, and of the column to its left.
  int threads_with_rim() const { return size[0] * (size[1] + 1) + size[1]; }
};

struct TileShape {
  int threads = 0;
  int packs_in_row = 0;
  int planes = 0;
  bool has_rim = false;
};

inline constexpr int kTileThreads = 256;
inline constexpr Index kMostBlocksInY = 65535;

/// The shapes that were fastest on an H100.
TileShape fused_tile();
TileShape march_tile();

/// Tiles of even size, as near to the preferred shape as the grid allows.
inline Tiling tile(const std::array<int, 3>& packs, const TileShape& preferred, int multiprocessors) {
  constexpr int kBlocksPerMultiprocessor = 8;
  Tiling tiling;
  const auto cut = [&](int axis, Index most, int multiple) {
    tiling.size[axis] =
        static_cast<int>(round_up(divide_up(packs[axis], divide_up(packs[axis], most)), multiple));
    tiling.tiles[axis] = static_cast<int>(divide_up(packs[axis], tiling.size[axis]));
  };
  cut(0, preferred.packs_in_row, 4);  // whole sectors of memory
  const int in_row = tiling.size[0];
  cut(1, preferred.has_rim ? (preferred.threads - in_row) / (in_row + 1) : preferred.threads / in_row, 1);
  const Index columns = Index{tiling.tiles[0]} * tiling.tiles[1];
  cut(2,
      std::clamp<Index>(columns * packs[2] / (kBlocksPerMultiprocessor * multiprocessors), 2,
                        preferred.planes),
      1);
  return tiling;
}

}  // namespace undula::gpu
