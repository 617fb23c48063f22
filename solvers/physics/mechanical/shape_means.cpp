#include "solvers/physics/mechanical/shape_means.hpp"

#include "solvers/geometry/point_cache.hpp"

namespace undula {
namespace {

enum Amount : std::uint8_t { kMass, kBulkCompliance, kShearCompliance, kBuoyancy, kAmounts };

/// A fluid has no shear modulus to adjust, and vacuum no buoyancy.
std::array<double, kAmounts> amounts_of(const MeanSubstance& substance) {
  const auto inverse = [](double value) { return value > 0 ? 1 / value : 0; };
  return {substance.density, inverse(substance.moduli.bulk.unrelaxed),
          inverse(substance.moduli.shear.unrelaxed), inverse(substance.density)};
}

}  // namespace

struct ShapeMeans::Cell {
  bool is_mixed = false;
  Amounts amounts{};
  Amounts least{};
  Amounts most{};
  MeanSubstance mean;
  Vec3 slip{};  ///< How much of each axis lies along a face between fluids.
};

struct ShapeMeans::Sharpened {
  MeanSubstance mean;
  double buoyancy = 0;
  Vec3 slip{};
};

const ShapeMeans::Cell& ShapeMeans::cell_at(const Scene& scene, Site site) const {
  for (int a = 0; a < 3; ++a) site.halves[a] = original_of(grid_[a], site.halves[a]);
  const int stagger = site.stagger(0) + 2 * site.stagger(1) + 4 * site.stagger(2);
  return remembered<7>(scene, site.point(), stagger, [&] {
    SubstanceMixer mixer(mechanisms_);
    Cell cell;
    cell.least.fill(kInfinity);
    double buoyancy = 0;
    const Mixture mixture = mixture_at(scene, site.point(), site.stagger());
    for (const auto& [material, share] : mixture.parts) {
      mixer.add(materials_[material], share);
      const Amounts amounts = amounts_of(materials_[material]);
      buoyancy += share * amounts[kBuoyancy];
      for (int n = 0; n < kAmounts; ++n) {
        cell.least[n] = std::min(cell.least[n], amounts[n]);
        cell.most[n] = std::max(cell.most[n], amounts[n]);
      }
    }
    cell.is_mixed = cell.least != cell.most;
    cell.mean = mixer.mean();
    cell.amounts = amounts_of(cell.mean);
    cell.amounts[kBuoyancy] = buoyancy;
    // Beyond this contrast, a sliver of the light fluid would make a cell too fast for the time step.
    constexpr double kMostContrast = 10;
    const bool slips = cell.most[kShearCompliance] == 0 && cell.least[kMass] < cell.most[kMass] &&
                       cell.most[kMass] <= kMostContrast * cell.least[kMass];
    if (slips && mixture.normal_squared != Vec3{}) cell.slip = Vec3{1, 1, 1} - mixture.normal_squared;
    return cell;
  });
}

/// The first moment of each amount about the cell's middle, in cells, if the face there is flat.
ShapeMeans::Moments ShapeMeans::moments_at(const Scene& scene, const Site& site) const {
  Moments moments{};
  if (!cell_at(scene, site).is_mixed) return moments;
  const Cell cell = cell_at(scene, site);
  for (int a = 0; a < 3; ++a) {
    if (grid_[a].collapsed()) continue;
    const Amounts above = cell_at(scene, site.moved(a, 2)).amounts;
    const Amounts below = cell_at(scene, site.moved(a, -2)).amounts;
    for (int n = 0; n < kAmounts; ++n) moments[n][a] = above[n] - below[n];
  }
  for (int n = 0; n < kAmounts; ++n) {
    const double jump = cell.most[n] - cell.least[n];
    const double size = (cell.amounts[n] - cell.least[n]) * (cell.most[n] - cell.amounts[n]) / 2;
    // A film has much the same on both sides, and so stays where it is.
    moments[n] = (size > 0 ? size / (jump * std::max(norm(moments[n]), jump)) : 0) * moments[n];
  }
  return moments;
}

ShapeMeans::Sharpened ShapeMeans::sharpened(const Scene& scene, const Site& site) const {
  static constexpr double kLeastJump = 1e-30;
  const Cell own = cell_at(scene, site);
  const Moments handed_on = moments_at(scene, site);
  Amounts gained{};
  Vec3 slip = own.slip;
  // The faces around count as far as they mix their cells, so that a shape which moves makes nothing jump.
  const auto mixing_of = [](const Cell& cell) {
    return (cell.amounts[kMass] - cell.least[kMass]) * (cell.most[kMass] - cell.amounts[kMass]) /
           std::max(cell.most[kMass] - cell.least[kMass], kLeastJump);
  };
  double taken = std::max(mixing_of(own), 0.0);
  for (int a = 0; a < 3; ++a) {
    if (grid_[a].collapsed()) continue;
    for (const int sense : {-1, 1}) {
      const Site next = site.moved(a, Index{2} * sense);
      const Moments moments = moments_at(scene, next);
      for (int n = 0; n < kAmounts; ++n)
        gained[n] += std::max(-sense * moments[n][a], 0.0) - std::max(sense * handed_on[n][a], 0.0);
      const double weight = std::abs(moments[kMass][a]);
      if (weight == 0 || (own.is_mixed && own.slip == Vec3{})) continue;
      taken += weight;
      slip = slip + weight / taken * (cell_at(scene, next).slip - slip);
    }
  }
  const auto factor = [&](int n) {
    return gained[n] != 0 && own.amounts[n] > 0 ? 1 + gained[n] / own.amounts[n] : 1;
  };
  return {{own.mean.density * factor(kMass),
           {1 / factor(kBulkCompliance) * own.mean.moduli.bulk,
            1 / factor(kShearCompliance) * own.mean.moduli.shear}},
          own.amounts[kBuoyancy] * factor(kBuoyancy),
          slip};
}

Moduli ShapeMeans::moduli_at(const Scene& scene, const Site& site) const {
  return (scene.uniform() ? materials_[scene.backdrop()] : sharpened(scene, site).mean).moduli;
}

double ShapeMeans::density_on_edge(const Scene& scene, const Index3& point, int axis) const {
  if (scene.uniform()) return materials_[scene.backdrop()].density;
  const auto [mean, buoyancy, slip] = sharpened(scene, Site::of(point, edge_along(axis)));
  if (slip[axis] <= 0) return mean.density;
  const double along_face = std::min(buoyancy, square(fastest_) / mean.moduli.bulk.unrelaxed);
  return 1 / std::lerp(1 / mean.density, along_face, slip[axis]);
}

}  // namespace undula
