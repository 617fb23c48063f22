#pragma once

#include "solvers/core/grid/grid.hpp"

namespace undula {

/// Rows in memory start on a multiple of this many points: the widest SIMD register of floats.
inline constexpr int kPackWidth = 16;

/// The order of the axes in memory. Storage axis 0 runs along a row, 1 across rows, 2 across planes.
/// It is a cyclic turn of x, y, z, so a curl keeps its form and kernels need not know of it.
struct Frame {
  int row_axis = 0;

  int grid_axis(int storage_axis) const { return (row_axis + storage_axis) % 3; }
  int storage_axis(int grid_axis) const { return (grid_axis + 3 - row_axis) % 3; }

  template <class T>
  std::array<T, 3> to_storage(const std::array<T, 3>& by_grid_axis) const {
    return {by_grid_axis[grid_axis(0)], by_grid_axis[grid_axis(1)], by_grid_axis[grid_axis(2)]};
  }
  Index3 to_grid(const Index3& by_storage_axis) const {
    return {by_storage_axis[storage_axis(0)], by_storage_axis[storage_axis(1)],
            by_storage_axis[storage_axis(2)]};
  }
};

/// Puts collapsed axes last, and keeps rows from being so short that they are mostly padding.
Frame choose_frame(const Grid& grid);

/// The room for an array among others in one buffer, which starts each on other cache sets than its
/// neighbours.
inline Index apart_in_cache(Index size) { return round_up(size, 1024) + Index{10} * kPackWidth; }

/// Where the points of a box lie in a buffer.
struct ArrayView {
  Box box;
  Index start = 0;  ///< Of box.low.
  Index3 stride{};  ///< By grid axis.

  Index offset(const Index3& point) const {
    return start + (point[0] - box.low[0]) * stride[0] + (point[1] - box.low[1]) * stride[1] +
           (point[2] - box.low[2]) * stride[2];
  }
};

/// The memory of one field on one rank: its points in padded rows, inside a border of zeros that
/// stencils may read. A collapsed axis has stride 0, so every difference along it vanishes.
struct Layout {
  Layout(const Grid& grid, const Box& stored, int border);

  Frame frame;
  ArrayView view;
  Index padded_row = 0;  ///< The points of a row, rounded up to whole packs.
  Index size = 0;

  const Box& box() const { return view.box; }
  /// A point's indices as kernels count them: along the storage axes, from the first stored point.
  Index3 from_first_point(const Index3& point) const {
    return frame.to_storage(
        Index3{point[0] - box().low[0], point[1] - box().low[1], point[2] - box().low[2]});
  }
  /// The padded row length, the rows in a plane, and the planes.
  Index3 padded_extents() const;
};

}  // namespace undula
