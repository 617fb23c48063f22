#include "solvers/backends/gpu/tiling.hpp"

namespace undula::gpu {

// Tiles are shallow: blocks that march far drift apart, and stop sharing their rims in the L2 cache.
TileShape fused_tile() { return {kTileThreads, 32, 6, true}; }
TileShape march_tile() { return {kTileThreads, 32, 12, false}; }

}  // namespace undula::gpu
