#include "solvers/gradient/symmetric_form.hpp"

#include "solvers/physics/physics.hpp"

namespace undula {

SymmetricForm::SymmetricForm(const Context& context)
    : physics_(context.physics), first_(context.scenario.grid.points().low) {
  const Scenario& scenario = context.scenario;
  const LayerTuning tuning{scenario.time_step, physics_.fastest_speed(), scenario.band};
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = scenario.grid[a];
    for (const Stagger stagger : {kOnNode, kBetweenNodes}) {
      for (Index point = first_[a]; point < scenario.grid.points().high[a]; ++point) {
        const double scale = physics_.difference_scale(a, point, stagger);
        double width = scale != 0 ? 1 / scale : 0;
        // Where a wall is an image, only a half of the cell on it counts, and nothing of the one behind it.
        if (physics_.stepping().mirrors_walls && is_wall(axis.boundary[kLow]) && point == 0 &&
            stagger == kOnNode)
          width /= 2;
        if (physics_.stepping().mirrors_walls && is_wall(axis.boundary[kHigh]) && point == axis.cells)
          width *= stagger == kOnNode ? 0.5 : 0;
        points_[a][stagger].push_back(
            axis.collapsed() ? AxisPoint{1, {}} : AxisPoint{width, layer_at(axis, point, stagger, tuning)});
      }
    }
  }
}

const SymmetricForm::AxisPoint& SymmetricForm::at(int field, int axis, Index point) const {
  return points_[axis][physics_.fields()[field].stagger[axis]][point - first_[axis]];
}

SymmetricForm::Filters SymmetricForm::filters_at(int field, const Index3& point) const {
  Filters filters{};
  for (int a = 0; a < 3; ++a) {
    const LayerPoint& along = layer(field, a, point[a]);
    if (along.gain != 0) filters[a] = {along.decay, along.gain};
  }
  return filters;
}

double SymmetricForm::volume(int field, const Index3& point) const {
  return at(field, 0, point[0]).width * at(field, 1, point[1]).width * at(field, 2, point[2]).width;
}

}  // namespace undula
