#include "solvers/physics/maxwell/media/curved_metal.hpp"

#include <algorithm>

#include "solvers/geometry/mixture.hpp"
#include "solvers/geometry/point_cache.hpp"
#include "solvers/physics/maxwell/yee_medium.hpp"

namespace undula::maxwell {

struct CurvedMetal::Edge {
  enum Role { kNeither, kTakes, kGives };

  Role role = kNeither;
  int metal = -1;
  double volume = 0;  ///< The shares of its cell, and of its length, that lie in the metal.
  double length = 0;
};

/// The edges along one axis.
class CurvedMetal::Neighbours {
 public:
  Neighbours(const CurvedMetal& rule, const Scene& scene, int component)
      : rule_(rule),
        scene_(scene),
        grid_(scene.grid()),
        component_(component),
        stagger_(stagger_of(component, false)) {}

  Edge edge_at(const Index3& point) const {
    return remembered(scene_, point, component_, [&] { return measure(inside_the_walls(point)); });
  }

  template <class Visit>
  void for_each_around(const Index3& point, const Visit& visit) const {
    Box box = Box::of(point).grown(1);
    for (int a = 0; a < 3; ++a) box = grid_[a].collapsed() ? box.with_range(a, point[a], point[a] + 1) : box;
    for_each_point(box, visit);
  }

  /// Those that share the metal of an edge that gives.
  std::vector<Index3> nearest_takers(const Index3& giver) const {
    constexpr double kTie = 1e-6;
    const int metal = edge_at(giver).metal;
    std::vector<Index3> nearest;
    double least = kInfinity;
    for_each_around(giver, [&](const Index3& point) {
      const Edge edge = edge_at(point);
      if (edge.role != Edge::kTakes || edge.metal != metal) return;
      double distance = 0;
      for (int a = 0; a < 3; ++a)
        distance += point[a] == giver[a] ? 0 : square(width_of(giver, a) + width_of(point, a));
      if (distance < least * (1 - kTie)) nearest.clear();
      if (distance < least * (1 + kTie)) nearest.push_back(point);
      least = std::min(least, distance);
    });
    return nearest;
  }

  double volume_of_cell(const Index3& point) const {
    return width_of(point, 0) * width_of(point, 1) * width_of(point, 2);
  }

 private:
  double width_of(const Index3& point, int axis) const {
    return grid_[axis].width(inside_the_walls(point)[axis], stagger_[axis]);
  }

  /// Behind a wall lies the mirror image of what is before it.
  Index3 inside_the_walls(Index3 point) const {
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = grid_[a];
      if (is_wall(axis.boundary[kLow]) && point[a] < 0) point[a] = -point[a] - stagger_[a];
      if (is_wall(axis.boundary[kHigh]) && point[a] + stagger_[a] > axis.cells)
        point[a] = 2 * axis.cells - point[a] - stagger_[a];
    }
    return point;
  }

  Edge measure(const Index3& point) const {
    constexpr double kAsGoodAsWhole = 1 - 1e-6;
    const Mixture cell = mixture_at(scene_, point, stagger_);
    Edge edge;
    for (const auto& [material, share] : cell.parts) {
      if (rule_.scenario_.materials[material].impenetrable) return {};
      if (!rule_.plasmonic_[material]) continue;
      if (edge.metal >= 0) return {};
      edge = {Edge::kTakes, material, share, 1};
    }
    if (edge.metal < 0 || cell.parts.size() == 1) return edge;
    if (cell.slanted_share == 0 || cell.normal_squared[component_] == 0) return {};
    edge.length = 0;
    for (const auto& [material, share] : materials_along_edge(scene_, point, component_))
      edge.length += material == edge.metal ? share : 0;
    edge.role = edge.length > kAsGoodAsWhole ? Edge::kTakes : Edge::kGives;
    return edge;
  }

  const CurvedMetal& rule_;
  const Scene& scene_;
  const Grid& grid_;
  int component_;
  Stagger3 stagger_;
};

namespace {

bool needs_the_rule(const Substance& substance, const Scenario& scenario) {
  constexpr double kLittleAbsorption = 0.6;
  const Band& band = scenario.band;
  if (!substance.poles || band.peak == 0) return false;
  const Dielectric metal = Dielectric::of(substance, 0);
  const double host = std::max(Dielectric::of(scenario.materials.front(), 0).at(band.peak).real(), 1.0);
  // A broad pulse reaches down to 0 Hz, where nobody looks.
  const std::complex<double> lowest = metal.at(std::max(band.low, band.peak / 2)) / host;
  // This is what a small sphere absorbs, over its volume and the wavenumber.
  return metal.at(band.peak).real() < -1 && 9 * lowest.imag() / std::norm(lowest + 2.0) < kLittleAbsorption;
}

}  // namespace

CurvedMetal::CurvedMetal(const Scenario& scenario) : scenario_(scenario) {
  for (const Material& material : scenario.materials)
    plasmonic_.push_back(!material.varies() && needs_the_rule(material, scenario));
  present_ = scenario.numerics_version > 1 && std::ranges::count(plasmonic_, true) > 0 &&
             std::ranges::any_of(scenario.geometry, may_be_slanted);
}

std::optional<CurvedMetal::Blend> CurvedMetal::blend_at(const Scene& scene, const Index3& point,
                                                        int component) const {
  // A sliver of a gap would have a huge permittivity, and resonate with the metal beside it.
  constexpr double kShortestGap = 0.3;
  const auto is_curved = [](const Scene::Item& item) { return may_be_slanted(*item.solid); };
  if (!present_ || scene.grid()[component].collapsed() || std::ranges::none_of(scene.items(), is_curved))
    return std::nullopt;
  const Neighbours edges(*this, scene, component);
  const Edge edge = edges.edge_at(point);
  if (edge.role == Edge::kNeither) return std::nullopt;
  if (edge.role == Edge::kGives) {
    if (edges.nearest_takers(point).empty()) return std::nullopt;
    return Blend{edge.metal, 0, 1 / std::max(1 - edge.length, kShortestGap)};
  }
  Blend blend{edge.metal, edge.volume, 1 - edge.volume};
  edges.for_each_around(point, [&](const Index3& other) {
    const Edge giver = edges.edge_at(other);
    if (giver.role != Edge::kGives) return;
    const std::vector<Index3> takers = edges.nearest_takers(other);
    if (std::ranges::count(takers, point) == 0) return;
    blend.of_metal += giver.volume * edges.volume_of_cell(other) / edges.volume_of_cell(point) /
                      static_cast<double>(takers.size());
  });
  return blend;
}

}  // namespace undula::maxwell
