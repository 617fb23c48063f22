#include "solvers/geometry/prism.hpp"

namespace undula {
namespace {

using Vec2 = std::array<double, 2>;

/// The grid axes of the vertices' two coordinates.
std::array<int, 2> plane_of(const Prism& prism) { return {prism.axis == 0 ? 1 : 0, prism.axis == 2 ? 1 : 2}; }

Vec2 project(const Prism& prism, const Vec3& point) {
  const auto plane = plane_of(prism);
  return {point[plane[0]], point[plane[1]]};
}

template <class Visit>
void for_each_edge(const Prism& prism, Visit&& visit) {
  const Vec2* previous = &prism.vertices.back();
  for (const Vec2& vertex : prism.vertices) {
    visit(*previous, vertex);
    previous = &vertex;
  }
}

/// Visits the edges that the line through `point` along coordinate `along` crosses, and where.
template <class Visit>
void for_each_crossing(const Prism& prism, const Vec2& point, int along, Visit&& visit) {
  const int across = 1 - along;
  for_each_edge(prism, [&](const Vec2& a, const Vec2& b) {
    if ((a[across] > point[across]) == (b[across] > point[across])) return;
    const double share = (point[across] - a[across]) / (b[across] - a[across]);
    visit(a[along] + share * (b[along] - a[along]), Vec2{b[0] - a[0], b[1] - a[1]});
  });
}

bool encloses(const Prism& prism, const Vec2& point) {
  bool inside = false;
  for_each_crossing(prism, point, 0, [&](double at, const Vec2&) { inside = inside != (at > point[0]); });
  return inside;
}

}  // namespace

Region bounds(const Prism& prism) {
  Region region{{kInfinity, kInfinity, kInfinity}, {-kInfinity, -kInfinity, -kInfinity}};
  region.min[prism.axis] = prism.span[0];
  region.max[prism.axis] = prism.span[1];
  const auto plane = plane_of(prism);
  for (const Vec2& vertex : prism.vertices) {
    for (const int n : {0, 1}) {
      region.min[plane[n]] = std::min(region.min[plane[n]], vertex[n]);
      region.max[plane[n]] = std::max(region.max[plane[n]], vertex[n]);
    }
  }
  return region;
}

double distance(const Prism& prism, const Vec3& point) {
  const Vec2 p = project(prism, point);
  double nearest_squared = kInfinity;
  for_each_edge(prism, [&](const Vec2& a, const Vec2& b) {
    const Vec3 edge{b[0] - a[0], b[1] - a[1], 0};
    const Vec3 offset{p[0] - a[0], p[1] - a[1], 0};
    const double length_squared = dot(edge, edge);
    const double share = length_squared > 0 ? std::clamp(dot(offset, edge) / length_squared, 0.0, 1.0) : 0;
    const Vec3 gap = offset - share * edge;
    nearest_squared = std::min(nearest_squared, dot(gap, gap));
  });
  const double to_outline = (encloses(prism, p) ? -1 : 1) * std::sqrt(nearest_squared);
  return std::max({to_outline, prism.span[0] - point[prism.axis], point[prism.axis] - prism.span[1]});
}

void cut(const Prism& prism, const Vec3& point, int axis, std::vector<Chord>& chords) {
  const Vec2 p = project(prism, point);
  if (axis == prism.axis) {
    if (encloses(prism, p)) chords.push_back({prism.span, {unit_vector(axis), unit_vector(axis)}});
    return;
  }
  if (point[prism.axis] < prism.span[0] || point[prism.axis] > prism.span[1]) return;

  const auto plane = plane_of(prism);
  std::vector<std::pair<double, Vec3>> crossings;
  for_each_crossing(prism, p, axis == plane[0] ? 0 : 1, [&](double at, const Vec2& edge) {
    crossings.emplace_back(at, normalized(edge[1] * unit_vector(plane[0]) - edge[0] * unit_vector(plane[1])));
  });
  std::sort(crossings.begin(), crossings.end());
  for (std::size_t n = 0; n + 1 < crossings.size(); n += 2) {
    chords.push_back(
        {{crossings[n].first, crossings[n + 1].first}, {crossings[n].second, crossings[n + 1].second}});
  }
}

}  // namespace undula
