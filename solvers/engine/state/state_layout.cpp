#include "solvers/engine/state/state_layout.hpp"

namespace undula {
namespace {

/// The stored points in the layer on each side of an axis, or within `margin` of it.
std::array<Box, 2> layer_boxes(const Grid& grid, const Box& stored, int axis, Index margin) {
  const Axis& along = grid[axis];
  // A supergrid only scales the differences.
  const auto remembers = [&](Side side) { return along.layer_cells[side] > 0 && !along.supergrid[side]; };
  const Index low_end = remembers(kLow) ? margin : along.first_node();
  const Index high_begin = remembers(kHigh) ? std::max(along.cells - margin, low_end) : along.end_point();
  return {intersection(stored, stored.with_range(axis, along.first_node(), low_end)),
          intersection(stored, stored.with_range(axis, high_begin, along.end_point()))};
}

/// `margin` zeros follow each line along the axis, and come before the first.
LayerStorage plan_layers(const Layout& field, const std::array<Box, 2>& boxes, int storage_axis, int granule,
                         Index margin) {
  const int axis = field.frame.grid_axis(storage_axis);
  Index3 extents = field.padded_extents();
  const Index count = extents[storage_axis];
  const Index unit = storage_axis == 0 ? granule : 1;
  const Index low_end = round_up(boxes[kLow].extent(axis), unit);
  const Index high_begin =
      boxes[kHigh].empty()
          ? count
          : std::max((boxes[kHigh].low[axis] - field.box().low[axis]) / unit * unit, low_end);
  const Index kept = count - (high_begin - low_end);
  const Index gap = kept > 0 ? round_up(margin, unit) : 0;
  extents[storage_axis] = kept + gap;
  const Index3 stride{1, extents[0], extents[0] * extents[1]};
  return {static_cast<int>(low_end), static_cast<int>(high_begin),
          round_up(gap * stride[storage_axis], kPackWidth),
          kept > 0 ? apart_in_cache(stride[2] * extents[2]) : 0, stride};
}

}  // namespace

StateLayout::StateLayout(const Grid& grid, const Physics& physics, const Box& stored, int granule)
    : field(grid, stored, physics.stepping().halo_depth), parts(grid.has_bloch_walls() ? 2 : 1) {
  const Stepping& stepping = physics.stepping();
  for (int slot = 0; slot < stepping.slots; ++slot, size += field.size) {
    arrays.push_back({stored, size + field.view.start, field.view.stride});
    memory_of_array.emplace_back(-1, -1);
  }
  // A second-order scheme takes differences of the layers' memory, which reach out of the layer.
  const Index margin = stepping.has_second_differences ? stepping.halo_depth : 0;
  for (int storage_axis = 0; storage_axis < 3; ++storage_axis) {
    const int axis = field.frame.grid_axis(storage_axis);
    const std::array<Box, 2> boxes = layer_boxes(grid, stored, axis, margin);
    LayerStorage& storage = layers[storage_axis] = plan_layers(field, boxes, storage_axis, granule, margin);
    size = storage.start += size;
    Index3 stride{};
    for (int a = 0; a < 3; ++a) stride[a] = storage.stride[field.frame.storage_axis(a)];
    for (int memory = 0; memory < stepping.layer_memories; ++memory, size += storage.size) {
      for (const Side side : {kLow, kHigh}) {
        if (boxes[side].empty()) continue;
        const Index cut_out = side == kLow ? 0 : storage.high_begin - storage.low_end;
        arrays.push_back({boxes[side],
                          size + (boxes[side].low[axis] - stored.low[axis] - cut_out) * stride[axis],
                          stride});
        memory_of_array.emplace_back(memory, axis);
      }
    }
  }
}

std::vector<HaloArray> StateLayout::changed_by(const Phase& phase) const {
  std::vector<HaloArray> changed;
  for (int n = 0; n < std::ssize(arrays); ++n) {
    const auto [memory, axis] = memory_of_array[n];
    const int slot = phase.in_layer_memory ? memory : n;
    if (!phase.changes(slot)) continue;
    // A layer's memory has differences only along its own axis.
    changed.push_back({arrays[n], phase.in_layer_memory ? std::optional(axis) : std::nullopt});
  }
  return changed;
}

std::vector<HaloArray> StateLayout::changed_by_pass() const {
  std::vector<HaloArray> changed;
  changed.reserve(arrays.size());
  for (const ArrayView& array : arrays) changed.push_back({array});
  return changed;
}

}  // namespace undula
