#include "solvers/geometry/mixture.hpp"

#include "solvers/geometry/cell_span.hpp"
#include "solvers/geometry/shapes/surface_patch.hpp"

namespace undula {
namespace {

using Cell = std::array<CellSpan, 3>;

/// Surfaces nearer than this to each other or to a cell's face, in cells, count as coincident.
constexpr double kCoincident = 1e-6;

Region region_of(const Cell& cell) {
  Region region;
  for (int a = 0; a < 3; ++a) {
    region.min[a] = std::min(cell[a].begin()->low, cell[a].end()[-1].low);
    region.max[a] = std::max(cell[a].begin()->high, cell[a].end()[-1].high);
  }
  return region;
}

Cover cover_of_cell(const Grid& grid, const Scene::Item& item, const Cell& cell) {
  bool any = false;
  bool all = true;
  for (const auto& z : cell[2]) {
    for (const auto& y : cell[1]) {
      for (const auto& x : cell[0]) {
        const Region piece{{x.low, y.low, z.low}, {x.high, y.high, z.high}};
        const Cover cover = item.cover(grid, piece, 0);
        any = any || cover != Cover::none;
        all = all && cover == Cover::whole;
      }
    }
  }
  if (all) return Cover::whole;
  return any ? Cover::part : Cover::none;
}

template <class Test>
bool all_items(const Scene& scene, Test&& test) {
  return std::all_of(scene.items().begin(), scene.items().end(), test);
}

/// The middle one of its three extents. Along a collapsed axis everything is endless.
double breadth_of(const Region& bounds, const Grid& grid) {
  Vec3 extents = bounds.max - bounds.min;
  for (int a = 0; a < 3; ++a) extents[a] = grid[a].collapsed() ? kInfinity : extents[a];
  return std::clamp(extents[0], std::min(extents[1], extents[2]), std::max(extents[1], extents[2]));
}

struct RayPosition {
  double at = 0;
  double weight = 0;
};

/// Where rays cross one axis: between the solids' bounds, so that flat faces and specks are not missed.
void place_rays(const Scene& scene, const CellSpan& span, int axis, std::vector<RayPosition>& positions) {
  constexpr std::size_t kMostEdges = 10;
  constexpr int kRaysAcrossCurves = 4;
  const bool curved = !all_items(scene, [&](const Scene::Item& item) {
    return item.takes_whole_cells() || is_extruded(item.solid->shape, axis);
  });
  const Axis& along = scene.grid()[axis];
  positions.clear();
  for (const auto& piece : span) {
    const double length = piece.high - piece.low;
    if (length == 0) {
      positions.push_back({piece.low, piece.share});
      continue;
    }
    const double near = kCoincident * length;
    thread_local std::vector<double> edges;
    edges = {piece.low, piece.high};
    const auto add_edge = [&](double edge) {
      if (edge > piece.low + near && edge < piece.high - near) edges.push_back(edge);
    };
    for (const Scene::Item& item : scene.items()) {
      add_edge(item.bounds.min[axis]);
      add_edge(item.bounds.max[axis]);
      if (item.takes_whole_cells()) add_edge(along.position(along.cell_of(piece.high), kOnNode));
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
}

/// Follows rays along one axis through a cell, and adds up what they meet.
class RayBundle {
 public:
  /// `patches` are those of the scene's meshes, in order.
  RayBundle(const Scene& scene, std::span<SurfacePatch> patches, const CellSpan& span, int axis)
      : scene_(scene),
        patches_(patches),
        span_(span),
        axis_(axis),
        stretch_{std::min(span.begin()->low, span.end()[-1].low),
                 std::max(span.begin()->high, span.end()[-1].high)} {}

  void follow(const Vec3& through, double weight) {
    chords_.clear();
    owners_.clear();
    auto patch = patches_.begin();
    for (const Scene::Item& item : scene_.items()) {
      if (item.takes_whole_cells()) {
        for (const auto& piece : span_)
          item.append_cells(scene_.grid(), through, axis_, piece.low, piece.high, chords_);
      } else if (std::holds_alternative<Mesh>(item.solid->shape)) {
        (patch++)->append_chords(through, axis_, chords_);
      } else {
        append_chords(item.solid->shape, through, axis_, stretch_, chords_);
      }
      owners_.resize(chords_.size(), &item);
    }
    int previous = -1;
    for (const auto& piece : span_) {
      double from = piece.low;
      Crossing last{from, unit_vector(axis_)};  // of the seam between two pieces
      do {
        const Crossing next = next_surface(from, piece);
        const double to = next.at;
        const int material = material_at((from + to) / 2);
        const double along = piece.high > piece.low ? (to - from) / (piece.high - piece.low) : 1;
        found.add(material, weight * piece.share * along);
        if (previous >= 0 && previous != material) add_interface(last, weight);
        previous = material;
        from = to;
        last = next;
      } while (from < piece.high);
    }
  }

  Mixture found;

 private:
  struct Crossing {
    double at = 0;
    Vec3 normal{};
    const Scene::Item* owner = nullptr;
  };

  Crossing next_surface(double from, const CellSpan::Piece& piece) const {
    const double end = piece.high;
    const double near = kCoincident * (end - piece.low);
    Crossing next{end};
    for (std::size_t n = 0; n < chords_.size(); ++n) {
      for (const int side : {0, 1}) {
        const double at = chords_[n].at[side];
        if (at > from + near && at < end - near && at <= next.at)
          next = {at, chords_[n].normal[side], owners_[n]};
      }
    }
    return next;
  }

  int material_at(double at) const {
    for (auto n = chords_.size(); n-- > 0;) {
      if (chords_[n].at[0] <= at && at <= chords_[n].at[1]) return owners_[n]->solid->material;
    }
    return scene_.backdrop();
  }

  void add_interface(const Crossing& crossing, double weight) {
    double counted = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (scene_.grid()[axis].collapsed()) continue;
      found.normal_squared[axis] += weight * square(crossing.normal[axis]);
      counted += weight * square(crossing.normal[axis]);
    }
    if (std::abs(crossing.normal[axis_]) >= 1 - 1e-12) return;
    found.slanted_share += counted;
    found.inverse_breadth += counted / breadth_of(crossing.owner->bounds, scene_.grid());
  }

  const Scene& scene_;
  std::span<SurfacePatch> patches_;
  const CellSpan& span_;
  int axis_;
  std::array<double, 2> stretch_;
  // Kept from cell to cell, since allocating them would cost as much as the rays.
  static inline thread_local std::vector<Chord> chords_;
  static inline thread_local std::vector<const Scene::Item*> owners_;
};

/// Rays that cross the interface steeply measure it best, so they count the most.
Mixture combine(const std::array<Mixture, 3>& by_axis) {
  Mixture mixture;
  for (const Mixture& along : by_axis) {
    mixture.normal_squared = mixture.normal_squared + along.normal_squared;
    mixture.slanted_share += along.slanted_share;
    mixture.inverse_breadth += along.inverse_breadth;
  }
  if (mixture.slanted_share > 0) mixture.inverse_breadth /= mixture.slanted_share;
  const double crossings = dot(mixture.normal_squared, {1, 1, 1});
  if (crossings > 0) {
    mixture.normal_squared = (1 / crossings) * mixture.normal_squared;
    mixture.slanted_share /= crossings;
  }

  double total = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double trust = crossings > 0 ? square(mixture.normal_squared[axis]) : 1;
    if (trust == 0) continue;
    for (const Mixture::Part& part : by_axis[axis].parts) {
      mixture.add(part.material, trust * part.share);
      total += trust * part.share;
    }
  }
  for (Mixture::Part& part : mixture.parts) part.share /= total;
  return mixture;
}

std::vector<SurfacePatch> patches_in(const Scene& scene, const Cell& cell) {
  std::vector<SurfacePatch> patches;
  for (const Scene::Item& item : scene.items()) {
    const auto* mesh = std::get_if<Mesh>(&item.solid->shape);
    if (mesh != nullptr && !item.takes_whole_cells())
      patches.emplace_back(*mesh->surface, region_of(cell), scene.grid().finest_spacing());
  }
  return patches;
}

Mixture measure(const Scene& scene, const Cell& cell, std::optional<int> skipped_axis) {
  const Grid& grid = scene.grid();
  std::vector<SurfacePatch> patches = patches_in(scene, cell);
  thread_local std::array<std::vector<RayPosition>, 3> positions;
  for (int axis = 0; axis < 3; ++axis) place_rays(scene, cell[axis], axis, positions[axis]);
  std::array<Mixture, 3> by_axis;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid[axis].collapsed() || axis == skipped_axis) continue;
    RayBundle bundle(scene, patches, cell[axis], axis);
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
  Mixture mixture = combine(by_axis);
  if (all_items(scene, [](const Scene::Item& item) { return item.takes_whole_cells(); }))
    mixture.normal_squared = {};
  return mixture;
}

/// An axis along which nothing changes within a cell, as in the middle of a pillar.
std::optional<int> invariant_axis(const Scene& scene, const Region& cell) {
  for (int axis = 2; axis >= 0 && scene.grid().dimensions() == 3; --axis) {
    const double near = kCoincident * (cell.max[axis] - cell.min[axis]);
    const auto runs_through = [&](const Scene::Item& item) {
      return item.bounds.min[axis] <= cell.min[axis] + near &&
             item.bounds.max[axis] >= cell.max[axis] - near && !item.takes_whole_cells() &&
             is_extruded(item.solid->shape, axis);
    };
    if (all_items(scene, runs_through)) return axis;
  }
  return std::nullopt;
}

/// The mixtures of the sections that a thread has lately measured. Each depends only on its key, so what is
/// remembered, and with that the order of painting, cannot change a bit.
class RecentSections {
 public:
  template <class Measure>
  const Mixture& find(const Scene& scene, const Index3& point, const Stagger3& stagger, int axis,
                      Measure&& measure) {
    const auto half_cells = [&](int a) { return 2 * point[a % 3] + static_cast<int>(stagger[a % 3]); };
    const std::array<Index, 5> place{half_cells(axis + 1), half_cells(axis + 2), axis, scene.backdrop(),
                                     static_cast<Index>(scene.origin())};
    Section& section = sections_[modulo(place[0], kSide) * kSide + modulo(place[1], kSide)];
    const auto same = [](const Solid* solid, const Scene::Item& item) { return solid == item.solid; };
    if (section.place != place || !std::equal(section.solids.begin(), section.solids.end(),
                                              scene.items().begin(), scene.items().end(), same)) {
      section.mixture = measure();
      section.place = place;
      section.solids.clear();
      for (const Scene::Item& item : scene.items()) section.solids.push_back(item.solid);
    }
    return section.mixture;
  }

 private:
  static constexpr Index kSide = 64;

  struct Section {
    std::array<Index, 5> place{};
    std::vector<const Solid*> solids;
    Mixture mixture;
  };

  std::vector<Section> sections_{kSide * kSide};
};

}  // namespace

void Mixture::add(int material, double share) {
  const auto known = std::ranges::find(parts, material, &Part::material);
  (known != parts.end() ? *known : parts.emplace_back(Part{material})).share += share;
}

bool may_be_slanted(const Solid& solid) {
  return solid.fill == Fill::exact && !std::holds_alternative<Cuboid>(solid.shape) &&
         !std::holds_alternative<Wire>(solid.shape);
}

std::vector<Mixture::Part> materials_along_edge(const Scene& scene, const Index3& point, int axis) {
  const Grid& grid = scene.grid();
  const auto span = [&](int a) { return CellSpan(grid[a], point[a], a == axis ? kBetweenNodes : kOnNode); };
  const Cell cell{span(0), span(1), span(2)};
  Vec3 through{};
  for (int a = 0; a < 3; ++a) {
    const bool on_mirror = grid[a].mirrored && point[a] == 0;
    through[a] = on_mirror ? grid[a].min : medium_coordinate(grid[a], static_cast<double>(point[a]));
  }
  std::vector<SurfacePatch> patches = patches_in(scene, cell);
  RayBundle bundle(scene, patches, cell[axis], axis);
  bundle.follow(through, 1);
  return std::move(bundle.found.parts);
}

Mixture mixture_at(const Scene& scene, const Index3& point, const Stagger3& stagger) {
  if (scene.uniform()) return {{{scene.backdrop(), 1}}, {}};
  if (const auto material = scene.unaveraged_at(point, stagger)) return {{{*material, 1}}, {}};
  const Grid& grid = scene.grid();
  Cell cell{CellSpan(grid[0], point[0], stagger[0]), CellSpan(grid[1], point[1], stagger[1]),
            CellSpan(grid[2], point[2], stagger[2])};
  const auto& slab = scene.slab();
  if (slab && cell[slab->axis].count == 1) {
    const Axis& along = grid[slab->axis];
    CellSpan::Piece& piece = cell[slab->axis].pieces[0];
    piece.low = std::clamp(piece.low + slab->shifts[kLow], along.min, along.max);
    piece.high = std::clamp(piece.high + slab->shifts[kHigh], piece.low, along.max);
  }
  const Region region = region_of(cell);
  const bool in_one_piece = cell[0].count == 1 && cell[1].count == 1 && cell[2].count == 1;
  const Scene seen = scene.where([&](const Scene::Item& item) {
    return in_one_piece ? item.cover(grid, region, 0) : cover_of_cell(grid, item, cell);
  });
  if (seen.uniform()) return {{{seen.backdrop(), 1}}, {}};

  if (const Scene::Item& only = seen.items().front(); seen.items().size() == 1 && !only.takes_whole_cells()) {
    const Cover cover = close_cover_of(only.solid->shape, region);
    if (cover != Cover::part)
      return {{{cover == Cover::whole ? only.solid->material : seen.backdrop(), 1}}, {}};
  }
  const std::optional<int> axis = invariant_axis(seen, region);
  if (!axis || slab) return measure(seen, cell, std::nullopt);
  thread_local RecentSections recent;
  return recent.find(seen, point, stagger, *axis, [&] {
    const double middle = region.center()[*axis];
    cell[*axis].pieces[0] = {middle, middle, 1};
    cell[*axis].count = 1;
    return measure(seen, cell, axis);
  });
}

}  // namespace undula
