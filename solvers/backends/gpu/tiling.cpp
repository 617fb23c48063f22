#include "solvers/backends/gpu/tiling.hpp"

#include <algorithm>

namespace undula::gpu {
namespace {

using Tile = std::array<int, 3>;

/// As many rows as the block has threads for; none if it is too wide.
Tile tile_of_width(const Tile& points, const BlockNeeds& needs, int threads_in_row, int sectors) {
  // Tiles that shared a sector of memory would each write a part of it.
  const auto width = static_cast<int>(round_up(even_part(points[0], threads_in_row * needs.points_in_thread),
                                               Index{2} * sectors * needs.points_in_thread));
  const int rows = needs.most_threads / (width / needs.points_in_thread + needs.rim[0]) - needs.rim[1];
  return {width, rows > 0 ? even_part(points[1], rows) : 0, 1};
}

/// The time that the blocks take, in planes, if as many run at once as fit and each is as slow.
double planes_in_turn(const Tile& points, const Tile& tile, const BlockNeeds& needs, const Device& device) {
  const int threads = (tile[0] / needs.points_in_thread + needs.rim[0]) * (tile[1] + needs.rim[1]);
  const Index together = needs.threads_in_multiprocessor / round_up(threads, device.lanes);
  const Index waves = divide_up(Tiling({}, points, tile).blocks(), together * device.multiprocessors);
  return static_cast<double>(waves) * std::min(tile[2] + needs.rim[2], points[2]);
}

void add_once(std::vector<Tile>& tiles, const Tile& tile) {
  if (std::find(tiles.begin(), tiles.end(), tile) == tiles.end()) tiles.push_back(tile);
}

}  // namespace

Tiling Tiling::only(const Share& share) const {
  if (share.part == Share::kWhole) return *this;
  Tiling interior = *this;
  Tiling borders = *this;
  for (int axis = 0; axis < 3; ++axis) {
    const auto low = static_cast<int>(divide_up(std::max(share.begin[axis] - first[axis], 0), size[axis]));
    const int high =
        share.end[axis] >= end[axis] ? tiles[axis] : (share.end[axis] - first[axis]) / size[axis];
    borders.hole_first[axis] = interior.first[axis] += low * size[axis];
    interior.tiles[axis] = std::max(high - low, 0);
    borders.hole_end[axis] = interior.first[axis] + interior.tiles[axis] * size[axis];
  }
  return share.part == Share::kInterior ? interior : borders;
}

std::vector<Tile> tiles_with_rim(const Tile& points, const BlockNeeds& needs, const Device& device) {
  const auto sooner = [&](const Tile& a, const Tile& b) {
    return planes_in_turn(points, a, needs, device) < planes_in_turn(points, b, needs, device);
  };
  std::vector<Tile> tiles;
  // Deep tiles redo fewer planes; shallow ones end together, and share more rims in the L2 cache.
  for (const int deepest : {12 * needs.rim[2], 6 * needs.rim[2], 24 * needs.rim[2]}) {
    const auto known = std::ssize(tiles);
    for (const int threads_in_row : {8, 10, 12, 14, 16, 24, 32}) {
      Tile tile = tile_of_width(points, needs, threads_in_row, 1);
      if (tile[1] == 0) continue;
      Tile best = tile;
      for (int depth = 2; depth <= deepest; ++depth) {
        tile[2] = even_part(points[2], depth);
        if (sooner(tile, best)) best = tile;
      }
      add_once(tiles, best);
    }
    std::stable_sort(tiles.begin() + known, tiles.end(), sooner);
  }
  return tiles;
}

std::vector<Tile> tiles_without_rim(const Tile& points, const BlockNeeds& needs, const Device& device) {
  constexpr int kFewestWaves = 4;
  constexpr int kSectorsInLine = 4;
  const Index at_once =
      Index{device.multiprocessors} * (needs.threads_in_multiprocessor / needs.most_threads);
  std::vector<Tile> tiles;
  for (const int deepest : {12, 6, 24}) {
    for (const int threads_in_row : {device.lanes, device.lanes / 2, 2 * device.lanes}) {
      // Neighbours seldom keep pace, so each would fetch all of a cache line that they shared.
      Tile tile = tile_of_width(points, needs, threads_in_row, kSectorsInLine);
      const Index depth = Tiling({}, points, tile).blocks() / (kFewestWaves * at_once);
      tile[2] = even_part(points[2], std::clamp<Index>(depth, 2, deepest));
      add_once(tiles, tile);
    }
  }
  return tiles;
}

}  // namespace undula::gpu
