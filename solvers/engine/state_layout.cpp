#include "solvers/engine/state_layout.hpp"

namespace undula {
namespace {

/// The stored points in the layer on each side of an axis.
std::array<Box, 2> layer_boxes(const Grid& grid, const Box& stored, int axis) {
  const Axis& along = grid[axis];
  const Box low = stored.with_range(axis, along.first_node(), 0);
  const Box high = stored.with_range(axis, along.cells, along.last_node());
  return {intersection(stored, low), intersection(stored, high)};
}

LayerStorage plan_layers(const Layout& field, const std::array<Box, 2>& boxes, int storage_axis,
                         int granule) {
  const int axis = field.frame.grid_axis(storage_axis);
  Index3 extents = field.padded_extents();
  const Index count = extents[storage_axis];
  const Index unit = storage_axis == 0 ? granule : 1;
  const Index low_end = round_up(boxes[kLow].extent(axis), unit);
  const Index high_begin =
      boxes[kHigh].empty()
          ? count
          : std::max((boxes[kHigh].low[axis] - field.box().low[axis]) / unit * unit, low_end);
  extents[storage_axis] = count - (high_begin - low_end);
  return {static_cast<int>(low_end),
          static_cast<int>(high_begin),
          0,
          round_up(extents[0] * extents[1] * extents[2], kPackWidth),
          {1, extents[0], extents[0] * extents[1]}};
}

}  // namespace

StateLayout::StateLayout(const Grid& grid, const Physics& physics, const Box& stored, int granule)
    : field(grid, stored, physics.halo_depth()) {
  for (std::size_t slot = 0; slot < physics.fields().size(); ++slot) {
    arrays.push_back({stored, size + field.view.start, field.view.stride});
    size += field.size;
  }
  for (int storage_axis = 0; storage_axis < 3; ++storage_axis) {
    const int axis = field.frame.grid_axis(storage_axis);
    const std::array<Box, 2> boxes = layer_boxes(grid, stored, axis);
    LayerStorage& storage = layers[storage_axis] = plan_layers(field, boxes, storage_axis, granule);
    storage.start = size;
    Index3 stride{};
    for (int a = 0; a < 3; ++a) stride[a] = storage.stride[field.frame.storage_axis(a)];
    for (int memory = 0; memory < physics.layer_memories(); ++memory, size += storage.size) {
      for (const Side side : {kLow, kHigh}) {
        const Index cut_out = side == kLow ? 0 : storage.high_begin - storage.low_end;
        const Index first = boxes[side].low[axis] - stored.low[axis] - cut_out;
        if (!boxes[side].empty()) arrays.push_back({boxes[side], size + first * stride[axis], stride});
      }
    }
  }
}

}  // namespace undula
