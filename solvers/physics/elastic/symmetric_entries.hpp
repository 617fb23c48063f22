#pragma once

#include "solvers/core/portable.hpp"

namespace undula::elastic {

/// A stiffness is symmetric, and so only this many of its entries are kept.
inline constexpr int kStiffnessEntries = 21;

/// The place among them of the entry in row a and column b, where a is at most b.
UNDULA_INLINE constexpr int entry_of(int a, int b) { return b * (b + 1) / 2 + a; }

}  // namespace undula::elastic
