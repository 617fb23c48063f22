#pragma once

#include "solvers/geometry/scene.hpp"

namespace undula {

/// Gives what `find` does for one component at a point of a scene, and remembers it on this thread for the
/// points around that ask next. It must depend on nothing else, so that remembering changes no bit. The
/// result lasts until the next call.
template <int kComponents = 3, class Find>
const auto& remembered(const Scene& scene, const Index3& point, int component, const Find& find) {
  constexpr Index3 kSides{32, 16, 16};
  struct Known {
    std::array<Index, 4> key{};
    decltype(find()) value;
  };
  thread_local std::vector<Known> known(kComponents * kSides[0] * kSides[1] * kSides[2]);
  Index place = component;
  for (int a = 2; a >= 0; --a) place = place * kSides[a] + (point[a] & (kSides[a] - 1));
  const std::array key{point[0], point[1], point[2], static_cast<Index>(scene.origin())};
  // A gradient asks several scenes about each point in turn, so those keep out of each other's way.
  constexpr std::size_t kBetweenScenes = 2731;
  Known& entry = known[(place + kBetweenScenes * scene.origin()) % known.size()];
  Index differs = 0;
  for (std::size_t n = 0; n < key.size(); ++n) differs |= entry.key[n] ^ key[n];
  if (differs != 0) entry = {key, find()};
  return entry.value;
}

}  // namespace undula
