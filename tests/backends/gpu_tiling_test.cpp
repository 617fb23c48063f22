#include <gtest/gtest.h>

#include "solvers/backends/gpu/tiling.hpp"

namespace undula::gpu {
namespace {

TEST(GpuTiling, FitsTheThreadsOfAnyDeviceOnAnyGrid) {
  for (const std::array<int, 3> points :
       {std::array{512, 512, 512}, {509, 487, 523}, {2000, 2000, 60}, {3, 1, 1}}) {
    for (const int threads : {128, 272, 384}) {
      const auto tiles = tiles_with_rim(points, {4, threads, 384, {2, 6, 6}}, {0, "", "", 0, 40});
      EXPECT_FALSE(tiles.empty());
      for (const auto& tile : tiles) {
        EXPECT_LE((tile[0] / 4 + 2) * (tile[1] + 6), threads);
        EXPECT_EQ(tile[0] % 8, 0);
      }
    }
  }
}

TEST(GpuTiling, CutsASmallGridIntoWholeWavesOfBlocks) {
  const auto blocks_on = [](int multiprocessors) {
    const auto tiles =
        tiles_with_rim({128, 128, 128}, {4, 384, 384, {2, 6, 6}}, {0, "", "", 0, multiprocessors});
    return Tiling({128, 128, 128}, tiles.front()).blocks();
  };
  EXPECT_EQ(blocks_on(40), 2 * 40);
  EXPECT_GT(blocks_on(132), 120);
  EXPECT_LE(blocks_on(132), 132);
}

}  // namespace
}  // namespace undula::gpu
