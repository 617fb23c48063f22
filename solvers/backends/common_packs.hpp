#pragma once

#include <array>
#include <cstdint>

#include "solvers/core/portable.hpp"

namespace undula {

/// The packs that most of a grid has, where all their points are alike and have at most one electric pole,
/// which is not screened. A GPU reads these as constants, which it waits for much less than for memory.
template <class Real>
struct CommonPacks {
  static constexpr int kCount = 4;
  static constexpr int kMostRows = 24;
  /// No pack has a number from this on, so those stand for the common ones.
  static constexpr std::uint32_t kFirstAlias = 0U - kCount;

  std::array<std::uint32_t, kCount> numbers{kFirstAlias, kFirstAlias, kFirstAlias, kFirstAlias};
  std::array<std::array<Real, kMostRows>, kCount> coefficients{};

  UNDULA_INLINE std::uint32_t alias_of(std::uint32_t pack) const {
    std::uint32_t alias = pack;
    UNDULA_UNROLL
    for (int n = 0; n < kCount; ++n) alias = pack == numbers[n] ? kFirstAlias + n : alias;
    return alias;
  }
};

}  // namespace undula
