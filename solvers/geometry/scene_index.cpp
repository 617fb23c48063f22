#include "solvers/geometry/scene_index.hpp"

#include "solvers/geometry/cell_span.hpp"

namespace undula {

Scene SceneIndex::around(const Box& points) const {
  return scene_.uniform() ? scene_ : near(reach_of(scene_.grid(), points)).around(points);
}

int SceneIndex::material_at(const Vec3& position) const {
  // Rounding must not drop a solid whose surface holds the position.
  const double slack = 0.01 * scene_.grid().finest_spacing();
  return near(Region{position, position}.grown({slack, slack, slack})).material_at(position);
}

Scene SceneIndex::near(const Region& region) const {
  if (scene_.uniform()) return scene_;
  const auto bounds = [&](std::size_t item) { return scene_.items()[item].bounds; };
  std::optional<BoxTree>& tree = sorted_->tree;
  std::call_once(sorted_->once, [&] { tree.emplace(scene_.items().size(), bounds, scene_.grid().region()); });
  std::vector<std::size_t> found;
  tree->any_near(region, [&](std::size_t place) {
    if (const std::size_t item = tree->order()[place]; bounds(item).touches(region)) found.push_back(item);
    return false;
  });
  std::sort(found.begin(), found.end());
  return scene_.only(found);
}

}  // namespace undula
