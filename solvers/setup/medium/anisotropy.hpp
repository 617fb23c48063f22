#pragma once

#include "solvers/setup/draft.hpp"

// The keys of a material that make its speeds depend on the direction. Each function returns false after
// reporting a mistake.

namespace undula {

bool check_anisotropy_keys(const Cursor& at, const MaterialEntry& given, const PhysicsDescriptor& physics);

/// Also gives the material the speeds that its losses and its means go by.
bool add_stiffness(const Cursor& at, const MaterialEntry& given, Material& material);

/// Looks for values that no rock can have together, and notes whether delta exceeds epsilon.
bool check_anisotropy(const Draft& draft, const Cursor& at, Material& material);

}  // namespace undula
