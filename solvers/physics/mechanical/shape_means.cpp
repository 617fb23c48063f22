#include "solvers/physics/mechanical/shape_means.hpp"

#include "solvers/geometry/point_cache.hpp"

namespace undula {
namespace {

/// The density, and the two compliances. A fluid has no shear modulus to adjust.
Vec3 amounts_of(const MeanSubstance& substance) {
  const auto inverse = [](const Modulus& modulus) {
    return modulus.unrelaxed > 0 ? 1 / modulus.unrelaxed : 0;
  };
  return {substance.density, inverse(substance.moduli.bulk), inverse(substance.moduli.shear)};
}

}  // namespace

struct ShapeMeans::Cell {
  bool is_mixed = false;
  Vec3 amounts{};
  Vec3 least{};
  Vec3 most{};
  MeanSubstance mean;
};

const ShapeMeans::Cell& ShapeMeans::cell_at(const Scene& scene, Site site) const {
  for (int a = 0; a < 3; ++a) site.halves[a] = original_of(grid_[a], site.halves[a]);
  const int stagger = site.stagger(0) + 2 * site.stagger(1) + 4 * site.stagger(2);
  return remembered<7>(scene, site.point(), stagger, [&] {
    SubstanceMixer mixer(mechanisms_);
    Cell cell{false, {}, {kInfinity, kInfinity, kInfinity}, {}, {}};
    for (const auto& [material, share] : mixture_at(scene, site.point(), site.stagger()).parts) {
      mixer.add(materials_[material], share);
      const Vec3 amounts = amounts_of(materials_[material]);
      for (int n = 0; n < 3; ++n) {
        cell.least[n] = std::min(cell.least[n], amounts[n]);
        cell.most[n] = std::max(cell.most[n], amounts[n]);
      }
    }
    cell.is_mixed = cell.least != cell.most;
    cell.mean = mixer.mean();
    cell.amounts = amounts_of(cell.mean);
    return cell;
  });
}

/// The first moment of each amount about the cell's middle, in cells, if the face there is flat.
std::array<Vec3, 3> ShapeMeans::moments_at(const Scene& scene, const Site& site) const {
  std::array<Vec3, 3> moments{};
  if (!cell_at(scene, site).is_mixed) return moments;
  const Cell cell = cell_at(scene, site);
  for (int a = 0; a < 3; ++a) {
    if (grid_[a].collapsed()) continue;
    const Vec3 above = cell_at(scene, site.moved(a, 2)).amounts;
    const Vec3 rise = above - cell_at(scene, site.moved(a, -2)).amounts;
    for (int n = 0; n < 3; ++n) moments[n][a] = rise[n];
  }
  for (int n = 0; n < 3; ++n) {
    const double jump = cell.most[n] - cell.least[n];
    const double size = (cell.amounts[n] - cell.least[n]) * (cell.most[n] - cell.amounts[n]) / 2;
    // A film has much the same on both sides, and so stays where it is.
    moments[n] = (size > 0 ? size / (jump * std::max(norm(moments[n]), jump)) : 0) * moments[n];
  }
  return moments;
}

MeanSubstance ShapeMeans::at(const Scene& scene, const Site& site) const {
  if (scene.uniform()) return materials_[scene.backdrop()];
  const Cell own = cell_at(scene, site);
  const std::array<Vec3, 3> handed_on = moments_at(scene, site);
  Vec3 gained{};
  for (int a = 0; a < 3; ++a) {
    if (grid_[a].collapsed()) continue;
    for (const int sense : {-1, 1}) {
      const Site next = site.moved(a, Index{2} * sense);
      const std::array<Vec3, 3> moments = moments_at(scene, next);
      for (int n = 0; n < 3; ++n)
        gained[n] += std::max(-sense * moments[n][a], 0.0) - std::max(sense * handed_on[n][a], 0.0);
    }
  }
  const auto factor = [&](int n) {
    return gained[n] != 0 && own.amounts[n] > 0 ? 1 + gained[n] / own.amounts[n] : 1;
  };
  return {own.mean.density * factor(0),
          {1 / factor(1) * own.mean.moduli.bulk, 1 / factor(2) * own.mean.moduli.shear}};
}

}  // namespace undula
