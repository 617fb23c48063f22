#include "solvers/engine/boundaries/wall_images.hpp"

namespace undula {
namespace {

/// Copies the planes [first, first + count) across an axis from their mirror images, where planes
/// p and `sum` - p are images of each other. Points past another wall are not copied.
BoxEdit reflection(const Layout& layout, const ArrayView& array, const Box& inside, int axis, Index first,
                   Index count, Index sum, double sign) {
  const Box target = inside.with_range(axis, first, first + count);
  Index3 source = target.low;
  source[axis] = sum - first;
  Index3 backwards = array.stride;
  backwards[axis] = -backwards[axis];
  const Frame& frame = layout.frame;
  return {{frame.to_storage(target.extents()), array.offset(source), frame.to_storage(backwards),
           array.offset(target.low), frame.to_storage(array.stride), sign},
          layout.from_first_point(target.low),
          source == target.low ? -1 : frame.storage_axis(axis)};
}

/// The images of one wall's images in another, for a field that is even in both. They come straight from the
/// points inside, so all copies can run at once.
void add_corners(const Layout& layout, const std::vector<BoxEdit>& of_field, std::vector<BoxEdit>& corners) {
  for (const BoxEdit& first : of_field) {
    for (const BoxEdit& second : of_field) {
      const int a = first.mirror_axis;
      const int b = second.mirror_axis;
      if (a >= b) continue;
      BoxEdit& corner = corners.emplace_back(first);
      const Index stride = layout.view.stride[layout.frame.grid_axis(b)];
      const Index moved = (second.corner[b] - first.corner[b]) * stride;
      corner.corner[b] = second.corner[b];
      corner.copy.extents[b] = second.copy.extents[b];
      corner.copy.to += moved;
      corner.copy.from += moved + second.copy.from - second.copy.to;
      corner.copy.from_stride[b] = -stride;
    }
  }
}

}  // namespace

WallImages::WallImages(const Context& context, const StateLayout& layout, const Phase& phase)
    : backend_(context.backend) {
  const Stepping& stepping = context.physics.stepping();
  const Grid& grid = context.scenario.grid;
  const Box& stored = layout.field.box();
  std::vector<BoxEdit> on_walls;
  std::vector<BoxEdit> behind_walls;
  for (int n = 0;
       n < std::ssize(context.physics.fields()) && stepping.mirrors_walls && !phase.in_layer_memory; ++n) {
    const FieldInfo& field = context.physics.fields()[n];
    if (!phase.changes(field.slot)) continue;
    const auto first_of_field = std::ssize(behind_walls);
    Box inside = stored;
    for (int a = 0; a < 3; ++a) {
      if (!grid[a].collapsed() && is_wall(grid[a].boundary[kHigh]))
        inside.high[a] = std::min(inside.high[a], grid[a].cells + 1 - field.stagger[a]);
    }
    for (int a = 0; a < 3; ++a) {
      for (const Side side : {kLow, kHigh}) {
        const Index wall = side == kLow ? 0 : grid[a].cells;
        if (grid[a].collapsed() || !is_wall(grid[a].boundary[side]) || wall < stored.low[a] ||
            wall >= stored.high[a])
          continue;
        const double sign = context.physics.wall_rule(n, a, side, false).parity;
        const Index stagger = field.stagger[a];
        const ArrayView& array = layout.arrays[field.slot];
        const Index first = side == kLow ? -stepping.halo_depth : wall + 1 - stagger;
        behind_walls.push_back(
            reflection(layout.field, array, inside, a, first, stepping.halo_depth, 2 * wall - stagger, sign));
        if (sign < 0 && stagger == kOnNode)
          on_walls.push_back(reflection(layout.field, array, inside, a, wall, 1, 2 * wall, 0));
      }
    }
    if (field.is_read_diagonally)
      add_corners(layout.field, {behind_walls.begin() + first_of_field, behind_walls.end()}, behind_walls);
  }
  on_walls_ = {backend_, copies_of(on_walls)};
  behind_walls_ = {backend_, copies_of(behind_walls)};
  edits_ = std::move(on_walls);
  edits_.insert(edits_.end(), behind_walls.begin(), behind_walls.end());
}

}  // namespace undula
