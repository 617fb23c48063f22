#include "solvers/physics/maxwell/media/slanted_faces.hpp"

#include <algorithm>

#include "solvers/geometry/point_cache.hpp"
#include "solvers/physics/maxwell/media/dielectric.hpp"

namespace undula::maxwell {
namespace {

/// What the first and the second edge behind a face get of a gift. The second pays the first, so that the
/// dense material keeps about its centroid, and the error of second order stays as small as at a level face.
constexpr std::array kGiftByDepth{1.6, -0.6};

double width_along(const Grid& grid, const Site& site, int axis) {
  return grid[axis].width(original_of(grid[axis], site.halves[axis]) >> 1, site.stagger(axis));
}

double plain_permittivity(const Material& material, double frequency) {
  if (material.varies() || material.impenetrable || material.anisotropy) return 0;
  const std::complex<double> permittivity = Dielectric::of(material, 0).at(frequency);
  return permittivity.real() > std::abs(permittivity.imag()) ? permittivity.real() : 0;
}

}  // namespace

struct SlantedFaces::Face {
  int dense = 0;
  int light = 0;
  Vec3 normal_squared{};
  /// From 0, where the diagonal of the tensor is all that an edge needs, to 1.
  double slant = 0;
  double gift = 0;       ///< The share of its cell that it hands on, at a slant of 1.
  double smallness = 0;  ///< From 0 to 1: how much of the diagonal it keeps all the same.

  void hand_to(Mixture& mixture, double share) const {
    mixture.add(dense, share);
    mixture.add(light, -share);
  }
};

SlantedFaces::SlantedFaces(const Scenario& scenario) : grid_(scenario.grid), materials_(scenario.materials) {
  const double frequency = scenario.band.peak > 0 ? scenario.band.peak : 0.01 / scenario.time_step;
  for (const Material& material : scenario.materials)
    permittivities_.push_back(plain_permittivity(material, frequency));
  is_present_ = scenario.numerics_version > 1 && grid_.dimensions() > 1 &&
                std::ranges::count_if(permittivities_, [](double value) { return value > 0; }) > 1 &&
                std::ranges::any_of(scenario.geometry, may_be_slanted);
  for (Vec3 place : scenario.dipoles_at_faces) {
    for (int a = 0; a < 3; ++a) place[a] = grid_[a].collapsed() ? 0 : grid_[a].index_of(place[a]);
    dipoles_.push_back(place);
  }
  std::ranges::sort(dipoles_);
}

double SlantedFaces::clearance_at(const Site& edge) const {
  constexpr double kCellsOfFading = 2;
  Vec3 place{};
  for (int a = 0; a < 3; ++a)
    place[a] = grid_[a].collapsed() ? 0 : static_cast<double>(original_of(grid_[a], edge.halves[a])) / 2;
  const auto period_of = [&](int a) { return grid_[a].periodic() ? static_cast<double>(grid_[a].cells) : 0; };
  double nearest = kCellsAroundDipole;
  for (const double x : {place[0] - period_of(0), place[0], place[0] + period_of(0)}) {
    for (auto dipole = std::ranges::lower_bound(dipoles_, Vec3{x - nearest, 0, 0});
         dipole != dipoles_.end() && (*dipole)[0] < x + nearest; ++dipole) {
      Vec3 way = *dipole - Vec3{x, place[1], place[2]};
      for (const int a : {1, 2}) way[a] = period_of(a) > 0 ? std::remainder(way[a], period_of(a)) : way[a];
      nearest = std::min(nearest, norm(way));
    }
  }
  return std::max(1 - (kCellsAroundDipole - nearest) / kCellsOfFading, 0.0);
}

const Mixture& SlantedFaces::measured(const Scene& scene, Site edge) const {
  for (int a = 0; a < 3; ++a) edge.halves[a] = original_of(grid_[a], edge.halves[a]);
  return remembered(scene, edge.point(), edge.direction(),
                    [&] { return undula::mixture_at(scene, edge.point(), edge.stagger()); });
}

double SlantedFaces::share_at(const Scene& scene, const Site& edge, int material) const {
  const std::vector<Mixture::Part>& parts = measured(scene, edge).parts;
  const auto found = std::ranges::find(parts, material, &Mixture::Part::material);
  return found != parts.end() ? found->share : 0;
}

std::optional<SlantedFaces::Face> SlantedFaces::face_at(const Scene& scene, const Site& edge) const {
  // Nearer to an axis than this, in radians, the diagonal has little error and the fold would ripple most.
  constexpr double kLeastFullSlant = 0.2;
  const Mixture& cell = measured(scene, edge);
  if (cell.parts.size() != 2 || cell.slanted_share == 0) return std::nullopt;
  const auto [light, dense] =
      std::ranges::minmax(cell.parts[0], cell.parts[1], {},
                          [&](const Mixture::Part& part) { return permittivities_[part.material]; });
  if (permittivities_[light.material] == 0) return std::nullopt;
  const double contrast = permittivities_[dense.material] / permittivities_[light.material];
  const double along = cell.normal_squared[edge.direction()];
  const double harmonic_mean = 1 / (light.share + dense.share / contrast);
  // This factor is fitted to the lattice's static response at flat faces, of all slopes and contrasts.
  const double fit = contrast / (contrast + 0.45);
  // In a small solid the diagonal's error offsets the grid's dispersion, so a part of it is kept. That part
  // shrinks with the cells, and so is of second order too. Poles have another diagonal, which offsets
  // nothing.
  constexpr double kCellsInSmallSolid = 16;
  const bool has_poles = materials_[dense.material].poles || materials_[light.material].poles;
  const double smallness =
      has_poles
          ? 0
          : std::min(kCellsInSmallSolid * width_along(grid_, edge, edge.direction()) * cell.inverse_breadth,
                     1.0);
  return Face{dense.material,
              light.material,
              cell.normal_squared,
              clearance_at(edge) * square(cell.slanted_share) *
                  std::min(along * (1 - along) / square(kLeastFullSlant), 1.0),
              fit * dense.share * light.share * harmonic_mean * (1 - square(smallness)),
              smallness};
}

double SlantedFaces::part_along(const Scene& scene, const Site& edge, const Face& face, int axis) const {
  if (face.slant <= 0 || face.normal_squared[axis] == 0) return 0;
  const auto dense_at = [&](Index cells) { return share_at(scene, edge.moved(axis, 2 * cells), face.dense); };
  // A film or a slot has much the same on both sides, and keeps the diagonal.
  const double rise =
      std::clamp(2 * (dense_at(1) - dense_at(-1)) / std::sqrt(face.normal_squared[axis]), -1.0, 1.0);
  if (rise == 0) return 0;
  // So does a face with too little behind it to take the gift.
  const Index sense = rise > 0 ? 1 : -1;
  const double room = std::min(dense_at(2 * sense) / dense_at(sense), 1.0);
  return face.slant * face.normal_squared[axis] * rise * square(room);
}

void SlantedFaces::give(const Scene& scene, const Site& edge, Mixture& mixture) const {
  const std::optional<Face> face = face_at(scene, edge);
  if (!face) return;
  double given = 0;
  for (int axis = 0; axis < 3; ++axis) given += std::abs(part_along(scene, edge, *face, axis));
  face->hand_to(mixture, -given * face->gift);
  mixture.normal_squared = (1 - given * (1 - face->smallness)) * mixture.normal_squared;
}

void SlantedFaces::take(const Scene& scene, const Site& edge, int axis, Mixture& mixture) const {
  for (const Index cells : {-2, -1, 1, 2}) {
    const Site giver = edge.moved(axis, -2 * cells);
    const std::optional<Face> face = face_at(scene, giver);
    // Only a giver that looks this way stays within the reach.
    const auto dense_at = [&](Index by) { return share_at(scene, giver.moved(axis, by), face->dense); };
    if (!face || static_cast<double>(cells) * (dense_at(2) - dense_at(-2)) <= 0) continue;
    face->hand_to(mixture, std::abs(part_along(scene, giver, *face, axis)) * face->gift *
                               kGiftByDepth[std::abs(cells) - 1] * width_along(grid_, giver, axis) /
                               width_along(grid_, edge, axis));
  }
}

void SlantedFaces::settle_debts(Mixture& mixture) const {
  const auto permittivity_held = [&](const Mixture::Part& part) {
    return part.share > 0 ? permittivities_[part.material] : -1;
  };
  Mixture::Part& payer = *std::ranges::max_element(mixture.parts, {}, permittivity_held);
  for (const auto& [material, share] : mixture.parts) {
    if (share >= 0 || permittivities_[payer.material] == 0) continue;
    payer.share += share * std::min(permittivities_[material] / permittivities_[payer.material], 1.0);
    // A mean that is screened cannot be scaled.
    mixture.normal_squared = {};
  }
  std::erase_if(mixture.parts, [](const Mixture::Part& part) { return part.share <= 0; });
}

std::optional<Mixture> SlantedFaces::mixture_at(const Scene& scene, const Index3& point,
                                                int component) const {
  const auto is_slanted = [](const Scene::Item& item) { return may_be_slanted(*item.solid); };
  if (!is_present_ || grid_[component].collapsed() || std::ranges::none_of(scene.items(), is_slanted))
    return std::nullopt;
  const Site edge = Site::of(point, edge_along(component));
  Mixture mixture = measured(scene, edge);
  give(scene, edge, mixture);
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid_[axis].collapsed()) take(scene, edge, axis, mixture);
  }
  settle_debts(mixture);
  return mixture;
}

}  // namespace undula::maxwell
