#include "solvers/geometry/mixture.hpp"

#include "solvers/geometry/cell_span.hpp"
#include "solvers/geometry/shape_queries.hpp"

namespace undula {
namespace {

using Cell = std::array<CellSpan, 3>;

/// Surfaces nearer than this to each other or to a cell's face, in cells, count as coincident.
constexpr double kCoincident = 1e-6;

void add_share(std::vector<Mixture::Part>& parts, int material, double share) {
  const auto known =
      std::find_if(parts.begin(), parts.end(), [&](auto& p) { return p.material == material; });
  if (known == parts.end()) {
    parts.push_back({material, share});
  } else {
    known->share += share;
  }
}

Cover cover_of_cell(const Scene::Item& item, const Cell& cell) {
  bool any = false;
  bool all = true;
  for (const auto& z : cell[2]) {
    for (const auto& y : cell[1]) {
      for (const auto& x : cell[0]) {
        const Region piece{{x.low, y.low, z.low}, {x.high, y.high, z.high}};
        const Cover cover = cover_of(item.solid->shape, item.bounds, piece, 0);
        any = any || cover != Cover::none;
        all = all && cover == Cover::whole;
      }
    }
  }
  if (all) return Cover::whole;
  return any ? Cover::part : Cover::none;
}

struct RayPosition {
  double at = 0;
  double weight = 0;
};

/// Where rays cross one axis: between the solids' bounds, so that flat faces and specks are not missed.
std::vector<RayPosition> ray_positions(const Scene& scene, const CellSpan& span, int axis) {
  constexpr std::size_t kMostEdges = 10;
  constexpr int kRaysAcrossCurves = 4;
  const bool curved = std::any_of(scene.items().begin(), scene.items().end(), [](const Scene::Item& item) {
    return !std::holds_alternative<Cuboid>(item.solid->shape);
  });
  const double near = kCoincident * scene.grid()[axis].spacing();
  std::vector<RayPosition> positions;
  for (const auto& piece : span) {
    const double length = piece.high - piece.low;
    if (length == 0) {
      positions.push_back({piece.low, piece.share});
      continue;
    }
    std::vector<double> edges{piece.low, piece.high};
    for (const Scene::Item& item : scene.items()) {
      for (const double edge : {item.bounds.min[axis], item.bounds.max[axis]}) {
        if (edge > piece.low + near && edge < piece.high - near) edges.push_back(edge);
      }
    }
    std::sort(edges.begin(), edges.end());
    edges.erase(std::unique(edges.begin(), edges.end(), [&](double a, double b) { return b - a < near; }),
                edges.end());
    const bool crowded = edges.size() > kMostEdges;
    if (crowded) edges = {piece.low, piece.low + length / 2, piece.high};

    for (std::size_t n = 1; n < edges.size(); ++n) {
      const double share = (edges[n] - edges[n - 1]) / length;
      const int rays = curved || crowded ? kRaysAcrossCurves : 1;
      for (int ray = 0; ray < rays; ++ray) {
        positions.push_back({edges[n - 1] + (ray + 0.5) / rays * share * length, piece.share * share / rays});
      }
    }
  }
  return positions;
}

/// Follows rays along one axis through a cell, and adds up what they meet.
class RayBundle {
 public:
  RayBundle(const Scene& scene, const CellSpan& span, int axis) : scene_(scene), span_(span), axis_(axis) {}

  void follow(const Vec3& through, double weight) {
    chords_.clear();
    materials_.clear();
    for (const Scene::Item& item : scene_.items()) {
      append_chords(item.solid->shape, through, axis_, chords_);
      materials_.resize(chords_.size(), item.solid->material);
    }
    int previous = -1;
    for (const auto& piece : span_) {
      double from = piece.low;
      Vec3 normal = unit_vector(axis_);  // of the seam between two pieces
      do {
        const auto [to, next_normal] = next_surface(from, piece.high);
        const int material = material_at((from + to) / 2);
        const double along = piece.high > piece.low ? (to - from) / (piece.high - piece.low) : 1;
        add_share(found.parts, material, weight * piece.share * along);
        if (previous >= 0 && previous != material) add_interface(normal, weight);
        previous = material;
        from = to;
        normal = next_normal;
      } while (from < piece.high);
    }
  }

  Mixture found;

 private:
  std::pair<double, Vec3> next_surface(double from, double end) const {
    const double near = kCoincident * scene_.grid()[axis_].spacing();
    std::pair<double, Vec3> next{end, {}};
    for (const Chord& chord : chords_) {
      for (const int side : {0, 1}) {
        const double at = chord.at[side];
        if (at > from + near && at < end - near && at <= next.first) next = {at, chord.normal[side]};
      }
    }
    return next;
  }

  int material_at(double at) const {
    for (auto n = chords_.size(); n-- > 0;) {
      if (chords_[n].at[0] <= at && at <= chords_[n].at[1]) return materials_[n];
    }
    return scene_.backdrop();
  }

  void add_interface(const Vec3& normal, double weight) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!scene_.grid()[axis].collapsed()) found.normal_squared[axis] += weight * square(normal[axis]);
    }
  }

  const Scene& scene_;
  const CellSpan& span_;
  int axis_;
  std::vector<Chord> chords_;
  std::vector<int> materials_;
};

/// Rays that cross the interface steeply measure it best, so they count the most.
Mixture combine(const std::array<Mixture, 3>& by_axis) {
  Mixture mixture;
  for (const Mixture& along : by_axis) mixture.normal_squared = mixture.normal_squared + along.normal_squared;
  const double crossings = dot(mixture.normal_squared, {1, 1, 1});
  if (crossings > 0) mixture.normal_squared = (1 / crossings) * mixture.normal_squared;

  double total = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double trust = crossings > 0 ? square(mixture.normal_squared[axis]) : 1;
    if (trust == 0) continue;
    for (const Mixture::Part& part : by_axis[axis].parts) {
      add_share(mixture.parts, part.material, trust * part.share);
      total += trust * part.share;
    }
  }
  for (Mixture::Part& part : mixture.parts) part.share /= total;
  return mixture;
}

}  // namespace

Mixture mixture_at(const Scene& scene, const Index3& point, const Stagger3& stagger) {
  const Grid& grid = scene.grid();
  const Cell cell{CellSpan(grid[0], point[0], stagger[0]), CellSpan(grid[1], point[1], stagger[1]),
                  CellSpan(grid[2], point[2], stagger[2])};
  const Scene seen = scene.where([&](const Scene::Item& item) { return cover_of_cell(item, cell); });
  if (seen.uniform()) return {{{seen.backdrop(), 1}}, {}};

  const std::array positions{ray_positions(seen, cell[0], 0), ray_positions(seen, cell[1], 1),
                             ray_positions(seen, cell[2], 2)};
  std::array<Mixture, 3> by_axis;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid[axis].collapsed()) continue;
    RayBundle bundle(seen, cell[axis], axis);
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    for (const RayPosition& on_v : positions[v]) {
      for (const RayPosition& on_u : positions[u]) {
        Vec3 through{};
        through[u] = on_u.at;
        through[v] = on_v.at;
        bundle.follow(through, on_u.weight * on_v.weight);
      }
    }
    by_axis[axis] = std::move(bundle.found);
  }
  return combine(by_axis);
}

}  // namespace undula
