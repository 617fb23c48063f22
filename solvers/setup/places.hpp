#pragma once

#include <functional>

#include "solvers/setup/draft.hpp"

// Positions, regions, sets of points and files, wherever a description has them.
namespace undula {

/// Reports a region whose min lies above its max.
bool is_ordered(const Cursor& at, const Region& region);

// Each reports what does not lie in the grid, and returns the nearest thing that does.
Vec3 position_in_grid(const Draft& draft, const Cursor& at, const Vec3& position, const std::string& what);
Region region_in_grid(const Draft& draft, const Cursor& at, const Region& region);
std::vector<Vec3> points_in_grid(const Draft& draft, const Cursor& at, PointsEntry& given);

/// The surface that the key `under_terrain` of an entry means. It is null if that is not set, or after an
/// error.
std::shared_ptr<const Terrain> ground_of(const Draft& draft, const Cursor& at,
                                         const std::optional<bool>& under_terrain);
/// The grid that positions must lie in as they are written. With a ground, it holds any depth.
Grid grid_for_positions(const Draft& draft, const Terrain* ground);

/// Locates a file and calls `read`, whose InputError is reported. Returns whether it was read.
bool read_file(const Draft& draft, const Cursor& at, std::string& path, const std::function<void()>& read);
/// The same, but only what was read counts for the checksum; `read` returns this rank's term of that.
bool read_part_of_file(const Draft& draft, const Cursor& at, std::string& path,
                       const std::function<std::uint32_t()>& read);

}  // namespace undula
