#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace undula {

/// Where a key belongs in a table of 2^bits places. It is for caches that are asked many times for each cell,
/// for which std::hash is too slow.
template <std::size_t kWords>
std::size_t place_for(const std::array<std::uint64_t, kWords>& key, int bits) {
  constexpr std::uint64_t kScrambler = 0x9E3779B97F4A7C15;
  std::uint64_t hash = 0;
  for (const std::uint64_t word : key) hash = (std::rotl(hash, 32) ^ word ^ word >> 32) * kScrambler;
  return hash >> (64 - bits);
}

}  // namespace undula
