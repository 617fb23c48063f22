#include "solvers/engine/layer_friction.hpp"

#include "solvers/numerics/absorbing_layer.hpp"

namespace undula {

LayerFriction::LayerFriction(const Job& job, const StateLayout& layout) : backend_(job.backend) {
  const double in_a_step = job.physics.stepping().layer_friction * job.scenario.time_step;
  const Box& stored = layout.field.box();
  const Frame& frame = layout.field.frame;
  for (int a = 0; a < 3 && in_a_step > 0; ++a) {
    std::vector<BoxEdit> planes;
    for (const FieldInfo& field : job.physics.fields()) {
      const ArrayView& array = layout.arrays[field.slot];
      for (Index point = stored.low[a]; point < stored.high[a] && field.at_half_steps; ++point) {
        const double depth = depth_in_layer(job.scenario.grid[a], point, field.stagger[a]);
        if (depth == 0) continue;
        const Box plane = stored.with_range(a, point, point + 1);
        const Index3 stride = frame.to_storage(array.stride);
        planes.push_back({{frame.to_storage(plane.extents()), array.offset(plane.low), stride,
                           array.offset(plane.low), stride, std::exp(-in_a_step * depth)},
                          layout.field.from_first_point(plane.low)});
      }
    }
    by_axis_[a] = {backend_, copies_of(planes)};
    edits_.insert(edits_.end(), planes.begin(), planes.end());
  }
}

}  // namespace undula
