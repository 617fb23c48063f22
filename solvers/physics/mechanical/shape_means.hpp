#pragma once

#include "solvers/core/grid/site.hpp"
#include "solvers/geometry/mixture.hpp"
#include "solvers/physics/mechanical/mean_substance.hpp"

namespace undula {

/// The mean substances in a medium that is all shapes of plain materials.
///
/// A cell's mean puts what the cell holds at its middle. That blurs a face, and so weakens its echo at second
/// order. Here the excess of density, or of compliance, on one side of a face keeps its centroid: some of it
/// is handed to the next cells on that side. No value falls below those of the materials, which keeps the
/// time step.
///
/// Two fluids slip past each other, so the flow along their face feels the mean of the inverse density.
class ShapeMeans {
 public:
  /// How many cells around a point the scene must show.
  static constexpr int kReach = 2;

  /// The materials are by their places in the scenario. No mean is faster than the given speed.
  ShapeMeans(const Grid& grid, std::vector<MeanSubstance> materials, int mechanisms, double fastest)
      : grid_(grid), materials_(std::move(materials)), mechanisms_(mechanisms), fastest_(fastest) {}

  Moduli moduli_at(const Scene& scene, const Site& site) const;
  double density_on_edge(const Scene& scene, const Index3& point, int axis) const;

 private:
  using Amounts = std::array<double, 4>;
  using Moments = std::array<Vec3, 4>;
  struct Cell;
  struct Sharpened;
  /// The result lasts until the next call.
  const Cell& cell_at(const Scene& scene, Site site) const;
  Moments moments_at(const Scene& scene, const Site& site) const;
  Sharpened sharpened(const Scene& scene, const Site& site) const;

  const Grid& grid_;
  std::vector<MeanSubstance> materials_;
  int mechanisms_;
  double fastest_;
};

}  // namespace undula
