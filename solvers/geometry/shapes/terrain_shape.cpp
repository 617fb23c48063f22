#include "solvers/geometry/shapes/terrain_shape.hpp"

#include "solvers/geometry/shapes/outline.hpp"
#include "solvers/geometry/shapes/surface.hpp"

namespace undula {
namespace {

/// Those of the samples that the grid needs, and one far beyond each face.
std::vector<double> coordinates_along(const Terrain& terrain, const Axis& axis, int a) {
  const double beyond = axis.max - axis.min;
  const double gap = (terrain.region.max[a] - terrain.region.min[a]) /
                     static_cast<double>(std::max<Index>(terrain.count[a] - 1, 1));
  std::vector<double> coordinates;
  for (Index n = 0; n < terrain.count[a] && terrain.count[a] > 1; ++n) {
    const double at = terrain.region.min[a] + static_cast<double>(n) * gap;
    if (at > axis.min - 2 * gap && at < axis.max + 2 * gap) coordinates.push_back(at);
  }
  coordinates.insert(coordinates.begin(),
                     std::min(axis.min, coordinates.empty() ? axis.min : coordinates.front()) - beyond);
  coordinates.push_back(std::max(axis.max, coordinates.back()) + beyond);
  return coordinates;
}

Prism section_of(const Terrain& terrain, double base, const Grid& grid, int along) {
  Vec3 position = grid.region().min;
  std::vector<Outline::Point> vertices;
  for (const double at : coordinates_along(terrain, grid[along], along)) {
    position[along] = at;
    vertices.push_back({at, terrain.height_at(position)});
  }
  vertices.push_back({vertices.back()[0], base});
  vertices.push_back({vertices.front()[0], base});
  return {std::make_shared<const Outline>(std::move(vertices)), 1 - along};
}

Mesh body_of(const Terrain& terrain, double base, const Grid& grid) {
  const std::array along{coordinates_along(terrain, grid[0], 0), coordinates_along(terrain, grid[1], 1)};
  const auto top = [&](Index i, Index j) { return terrain.point_under({along[0][i], along[1][j], 0}); };
  const Index last_x = std::ssize(along[0]) - 1;
  const Index last_y = std::ssize(along[1]) - 1;
  ClosedMesh mesh;
  for_each_point({{}, {last_x, last_y, 1}}, [&](const Index3& corner) {
    const auto [i, j, unused] = corner;
    mesh.triangles.push_back({top(i, j), top(i + 1, j), top(i + 1, j + 1)});
    mesh.triangles.push_back({top(i, j), top(i + 1, j + 1), top(i, j + 1)});
  });
  std::vector<Vec3> rim;
  for (Index i = 0; i < last_x; ++i) rim.push_back(top(i, 0));
  for (Index j = 0; j < last_y; ++j) rim.push_back(top(last_x, j));
  for (Index i = last_x; i > 0; --i) rim.push_back(top(i, last_y));
  for (Index j = last_y; j > 0; --j) rim.push_back(top(0, j));
  const auto under = [&](const Vec3& point) { return Vec3{point[0], point[1], base}; };
  for (std::size_t n = 0; n < rim.size(); ++n) {
    const Vec3& next = rim[(n + 1) % rim.size()];
    mesh.triangles.push_back({next, rim[n], under(rim[n])});
    mesh.triangles.push_back({next, under(rim[n]), under(next)});
    mesh.triangles.push_back({under(next), under(rim[n]), under(grid.region().center())});
  }
  return {std::make_shared<const Surface>(mesh)};
}

}  // namespace

Shape shape_beside(const Terrain& terrain, Side side, const Grid& grid) {
  const auto [lowest, highest] = std::ranges::minmax(terrain.heights);
  const Axis& z = grid[2];
  const double base =
      side == kLow ? std::min(z.min, lowest) - (z.max - z.min) : std::max(z.max, highest) + (z.max - z.min);
  if (lowest == highest || grid.dimensions() == 1) {
    Cuboid level;
    (side == kLow ? level.max : level.min)[2] = terrain.height_at(grid.region().min);
    return level;
  }
  if (grid.dimensions() == 2) return section_of(terrain, base, grid, grid[0].collapsed() ? 1 : 0);
  return body_of(terrain, base, grid);
}

}  // namespace undula
