#pragma once

#include <algorithm>
#include <span>

#include "solvers/core/grid/grid.hpp"
#include "solvers/core/scenario/material.hpp"

namespace undula {

/// The model whose samples count as pixels along an axis, if any.
struct Pixels {
  const Model* model = nullptr;
  /// They are read in the middle of what they cover of a cell, so that the model is still interpolated.
  bool coarse = false;

  bool operator==(const Pixels&) const = default;
};

/// The one or two nodes of an axis whose own cells make up the cell around a point. Past the grid's ends the
/// last node holds.
struct NodesOfCell {
  int count = 0;
  std::array<Index, 2> indices{};
};

inline NodesOfCell nodes_of_cell(const Axis& along, Index point, Stagger stagger) {
  const int count = stagger == kBetweenNodes && !along.collapsed() ? 2 : 1;
  if (along.periodic()) return {count, {modulo(point, along.cells), modulo(point, along.cells) + 1}};
  return {count, {std::clamp<Index>(point, 0, along.cells), std::clamp<Index>(point + 1, 0, along.cells)}};
}

/// Where a model is read for one of those.
double coordinate_of_node(const Axis& along, Index node);

/// Where a model is read along one axis of the cell around a point, and what share of the cell each place
/// stands for.
struct AxisSamples {
  static constexpr int kMostAcross = 8;

  /// Each pixel counts for as much of the cell as it covers. Without pixels, a model is taken at the nodes,
  /// and holds over each node's cell.
  void place(const Axis& along, Index point, Stagger stagger, const Pixels& pixels, int axis);

  int count = 0;
  double width = 0;  ///< Of the cell.
  // A cell across a periodic wall has two pieces, and each may cut a pixel at both ends.
  std::array<double, kMostAcross + 4> coordinates;
  std::array<double, kMostAcross + 4> shares;
};

using CellSamples = std::array<AxisSamples, 3>;

/// Finds which way some measure of the medium changes within a cell. The result is smooth in a model's values
/// wherever it matters, which is where they differ.
class CellContrast {
 public:
  /// Adds one material, with its measure at each sample, x fastest; or with just one if it has no samples.
  void add(double share, const CellSamples& samples, std::span<const double> measures);

  /// The normal between the materials and that within them, each counted by the variance that it carries.
  Vec3 normal_squared(const Vec3& between_materials) const;

 private:
  double mean_ = 0;
  double mean_square_ = 0;  ///< Of the materials' own means.
  double variance_within_ = 0;
  Vec3 jumps_{};  ///< Between neighbouring samples: squared, and for a unit of volume.
};

}  // namespace undula
