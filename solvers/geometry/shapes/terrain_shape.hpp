#pragma once

#include "solvers/core/grid/grid.hpp"
#include "solvers/core/scenario/shape.hpp"
#include "solvers/core/scenario/terrain.hpp"

namespace undula {

/// What lies on one side of a terrain, as far as the grid goes and well beyond. That is a polygon in 2D, and
/// a mesh in 3D. The grid must extend in z.
Shape shape_beside(const Terrain& terrain, Side side, const Grid& grid);

}  // namespace undula
