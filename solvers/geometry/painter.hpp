#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "solvers/core/grid/layout.hpp"
#include "solvers/core/unfilled_vector.hpp"
#include "solvers/geometry/medium.hpp"

namespace undula {

/// Where a point's run is in `pack_of_run`.
Index run_of(const Layout& layout, const Index3& point);

/// The update coefficients of one rank's points. Each run of kPackWidth points along a row names a
/// pack, laid out [coefficient][point], and equal packs are stored once. So a uniform region costs
/// a quarter of a byte a point, any number of materials and mixtures fit, and kernels need no gather.
template <class Real>
struct PackedCoefficients {
  std::vector<std::uint32_t> pack_of_run;
  UnfilledVector<Real> packs;
  int count = 0;  ///< Coefficients of each point; 1 if packs are ragged, and so numbered by their first row.
  std::vector<std::uint8_t> rows_of_run{};  ///< If they are.

  Real at(const Layout& layout, const Index3& point, int coefficient) const {
    const Index lane = (point[layout.frame.row_axis] - layout.box().low[layout.frame.row_axis]) % kPackWidth;
    return packs[(Index{pack_of_run[run_of(layout, point)]} * count + coefficient) * kPackWidth + lane];
  }
};

/// Gives the coefficients of one point. Any thread may call it.
struct CoefficientRule {
  int count = 0;
  std::function<void(const Medium& medium, const Scene& around, const Index3& point,
                     std::span<double> coefficients)>
      evaluate;
  bool differs_on_walls = false;  ///< Otherwise one material gives the same coefficients everywhere.
  std::function<bool(const Box&)> is_irregular{};  ///< And but for boxes of which this says so.
  /// If above zero, packs are ragged: past this many coefficients they end with the last `in_group` that are
  /// not all zero.
  int fewest = 0;
  int in_group = 1;
  int reach = 0;                ///< How many cells around a point `around` must show.
  bool follows_layers = false;  ///< Whether poles change with the depth into a layer that damps them.
  /// A quicker way to the same, if they follow from the cell of the node alone and that holds one substance.
  std::function<void(const Substance& substance, const Index3& point, std::span<double> coefficients)>
      of_one_substance{};
};

/// Whether paint() stores equal packs once. Nearly every run of a model differs, so there it would only cost
/// time.
bool pools_packs(const Scenario& scenario, const CoefficientRule& rule);

/// Some points, and one more along each axis that is not collapsed.
Box dense_points(const Grid& grid, Box points);
/// The index along an axis whose dense arrays another has, among those of some points. From its first point
/// on, a layer is the same all the way through.
Index original_of(const Grid& grid, const Box& points, int axis, Index point);

template <class Real>
PackedCoefficients<Real> paint(const Scenario& scenario, const Layout& layout, const CoefficientRule& rule);

/// For a model with no shapes over it: one array for each coefficient, laid out as a field is, so
/// that kernels can read a point's neighbours too. It reaches one point past the layout's box.
template <class Real>
UnfilledVector<Real> paint_dense(const Scenario& scenario, const Layout& layout, const CoefficientRule& rule);

}  // namespace undula
