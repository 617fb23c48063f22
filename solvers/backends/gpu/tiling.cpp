#include "solvers/backends/gpu/tiling.hpp"

#include <cstdlib>
namespace undula::gpu {
static int knob(const char* name, int value) {
  const char* t = getenv(name);
  return t ? atoi(t) : value;
}
TileShape fused_tile() { return {kTileThreads, knob("TX", 32), knob("TZ", 8), true}; }
TileShape march_tile() { return {kTileThreads, knob("TX", 32), knob("TZ", 12), false}; }

}  // namespace undula::gpu
