#pragma once

#include <algorithm>
#include <cstdlib>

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

  /// A block has one more pack and one more row of threads than its tile, below it.
  UNDULA_INLINE int threads_in_row() const { return size[0] + 1; }
  UNDULA_INLINE int threads() const { return threads_in_row() * (size[1] + 1); }
  unsigned blocks() const { return static_cast<unsigned>(tiles[0]) * tiles[1] * tiles[2]; }
};

inline int knob(const char* name, int value) { const char* t = std::getenv(name); return t ? std::atoi(t) : value; }

/// Tiles of even size, as near to the preferred shape as the grid allows.
inline Tiling tile(const std::array<int, 3>& packs, int most_threads, int multiprocessors) {
  const int kPacksInRow = knob("TX", 32);
  const int kPlanes = knob("TZ", 16);
  constexpr int kBlocksPerMultiprocessor = 8;
  Tiling tiling;
  const auto cut = [&](int axis, Index most) {
    tiling.size[axis] = static_cast<int>(divide_up(packs[axis], divide_up(packs[axis], most)));
    if (axis == 0) tiling.size[0] += tiling.size[0] % 2;  // whole 32-byte sectors
    tiling.tiles[axis] = static_cast<int>(divide_up(packs[axis], tiling.size[axis]));
  };
  cut(0, kPacksInRow);
  cut(1, most_threads / tiling.threads_in_row() - 1);
  const Index columns = Index{tiling.tiles[0]} * tiling.tiles[1];
  cut(2, std::clamp<Index>(columns * packs[2] / (kBlocksPerMultiprocessor * multiprocessors), 2, kPlanes));
  return tiling;
}

}  // namespace undula::gpu
