#include "solvers/setup/places.hpp"

#include <fmt/format.h>

#include "solvers/core/errors.hpp"
#include "solvers/core/text/figures.hpp"

namespace undula {
namespace {

/// The n-th of `count` evenly spaced values, with both ends exact.
double spread(double first, double last, Index n, Index count) {
  const double along = count == 1 ? 0.5 : static_cast<double>(n) / static_cast<double>(count - 1);
  return first == last ? first : (1 - along) * first + along * last;
}

Vec3 position_in(const Draft& draft, const Grid& grid, const Cursor& at, const Vec3& position,
                 const std::string& what) {
  if (!draft.extent_known || !at.given()) return position;
  const std::string why = why_outside(grid, position);
  if (!why.empty()) at.error(fmt::format("{} {} {}", what, position_text(position), why));
  return grid.region().clamp(position);
}

Region region_in(const Draft& draft, const Grid& grid, const Cursor& at, const Region& region) {
  if (!is_ordered(at, region) || !draft.extent_known) return {};
  const Vec3 nearest = region.clamp(grid.region().center());
  const std::string why = why_outside(grid, nearest);
  if (!why.empty()) at[at["min"].present() ? "min" : "max"].error("the region " + why);
  return grid.region().clip(region);
}

}  // namespace

std::shared_ptr<const Terrain> ground_of(const Draft& draft, const Cursor& at,
                                         const std::optional<bool>& under_terrain) {
  if (!under_terrain.value_or(false)) return nullptr;
  if (!draft.scenario.ground && draft.extent_known && draft.root["geometry"].usable() &&
      at["under_terrain"].given())
    at["under_terrain"].error(
        "under_terrain: the geometry needs one 'shape: terrain', or of several, one with 'ground: true'");
  return draft.scenario.ground;
}

Grid grid_for_positions(const Draft& draft, const Terrain* ground) {
  Grid grid = draft.scenario.grid;
  if (ground == nullptr) return grid;
  const auto [lowest, highest] = std::ranges::minmax(ground->heights);
  Axis& z = grid.axes[2];
  z.max = std::max(z.max, highest) - std::min(z.min, lowest);
  z.min = -z.max;
  z.grading = {};
  return grid;
}

bool is_ordered(const Cursor& at, const Region& region) {
  if (!at["min"].usable() || !at["max"].usable()) return false;
  for (int a = 0; a < 3; ++a) {
    if (region.min[a] <= region.max[a]) continue;
    at["max"].error(fmt::format("max is below min in {} ({} < {}); swap them", kAxisNames[a],
                                with_prefix(region.max[a], "m"), with_prefix(region.min[a], "m")));
    return false;
  }
  return true;
}

Vec3 position_in_grid(const Draft& draft, const Cursor& at, const Vec3& position, const std::string& what) {
  return position_in(draft, draft.scenario.grid, at, position, what);
}

Region region_in_grid(const Draft& draft, const Cursor& at, const Region& region) {
  return region_in(draft, draft.scenario.grid, at, region);
}

std::vector<Vec3> points_in_grid(const Draft& draft, const Cursor& at, PointsEntry& given) {
  const std::shared_ptr<const Terrain> ground = ground_of(draft, at, given.under_terrain);
  if (given.under_terrain.value_or(false) && !ground) return {};
  const Grid grid = grid_for_positions(draft, ground.get());
  std::vector<Vec3> points;
  for (std::size_t n = 0; given.positions && n < given.positions->size(); ++n) {
    points.push_back(position_in(draft, grid, at["positions"][n], (*given.positions)[n], "position"));
  }
  if (given.line) {
    const Vec3 from = position_in(draft, grid, at["line"]["from"], given.line->from, "position");
    const Vec3 to = position_in(draft, grid, at["line"]["to"], given.line->to, "position");
    for (Index n = 0; n < given.line->count; ++n) {
      Vec3& point = points.emplace_back();
      for (int axis = 0; axis < 3; ++axis) point[axis] = spread(from[axis], to[axis], n, given.line->count);
    }
  }
  if (given.grid && at["grid"].given()) {
    const Index3& count = given.grid->count;
    if (count[0] * count[1] > kMostProbePoints / count[2]) {
      at["grid"]["count"].error(
          fmt::format("count: that is more than the limit of {} points", kMostProbePoints));
      return points;
    }
    const Region region = region_in(draft, grid, at["grid"], *given.grid);
    for_each_point({{}, count}, [&](const Index3& n) {
      Vec3& point = points.emplace_back();
      for (int axis = 0; axis < 3; ++axis)
        point[axis] = spread(region.min[axis], region.max[axis], n[axis], count[axis]);
    });
  }
  if (given.table && draft.extent_known)
    read_file(draft, at["table"], *given.table,
              [&] { points = draft.files.read_positions(*given.table, grid); });
  for (Vec3& point : points) {
    if (ground)
      point = position_in_grid(draft, at["under_terrain"], ground->point_under(point),
                               "under the terrain, the position");
  }
  return points;
}

bool read_file(const Draft& draft, const Cursor& at, std::string& path, const std::function<void()>& read) {
  return read_part_of_file(draft, at, path, [&] {
    read();
    return draft.communicator.is_root() ? draft.files.checksum(path) : 0;
  });
}

bool read_part_of_file(const Draft& draft, const Cursor& at, std::string& path,
                       const std::function<std::uint32_t()>& read) {
  if (!at.given()) return false;
  if (draft.communicator.min(draft.files.locate(path) ? 1 : 0) == 0) {
    at.error(fmt::format("there is no file {}; paths are relative to the config", path));
    return false;
  }
  try {
    std::uint32_t term = 0;
    draft.communicator.agree([&] { term = read(); });
    draft.checksums[path] +=
        static_cast<std::uint32_t>(static_cast<std::uint64_t>(draft.communicator.sum(term)));
    return true;
  } catch (const InputError& error) {
    // A table's mistakes have lines of their own; a binary file's are located where it is named.
    const std::string message = error.what();
    const bool located = message.starts_with(path + ":") &&
                         message.find_first_of("0123456789", path.size()) == path.size() + 1;
    at.error(message, located ? Origin::Remark::located_error : Origin::Remark::error);
    return false;
  }
}

}  // namespace undula
