#pragma once

#include "solvers/setup/draft.hpp"

// Planes and faces, and what lies on them, wherever a description has them.
namespace undula {

/// 1 or -1, for a `direction` along an axis; otherwise 0, after an error.
int sense_along(const Cursor& at, const Vec3& direction, int axis);

/// The axis across which a region is flat, after an error unless there is just one.
std::optional<int> normal_of(const Draft& draft, const Cursor& at, const Region& region);

/// The isotropic material around some faces, after an error unless there is just one. `what` lies on them.
std::optional<int> material_around(const Draft& draft, const Cursor& at, const std::vector<Box>& nodes,
                                   const std::string& what);

/// Returns false after an error.
bool can_have_modes(const Draft& draft, const Cursor& at, const Box& nodes);

/// Its last mode is the one that was chosen. Null after an error.
std::shared_ptr<const Guide> guide_across(const Draft& draft, const Cursor& at, const Region& region,
                                          int axis, const BandSamples& band, const ModeChoice& last);

}  // namespace undula
