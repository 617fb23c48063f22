#include "solvers/engine/sources/idle_fields.hpp"

#include <algorithm>

#include "solvers/physics/physics.hpp"

namespace undula {

std::uint32_t idle_fields(const Context& context, const std::array<std::span<const DrivenPoint>, 2>& driven) {
  const Grid& grid = context.scenario.grid;
  const int across = choose_frame(grid).grid_axis(2);
  // A tilt, which takes two more phases, mixes the polarizations.
  if (!grid[across].collapsed() || context.physics.stepping().phases.size() > 2) return 0;
  // By stagger across the plane.
  std::array<std::uint32_t, 2> slots{};
  std::array<double, 2> is_driven{};
  for (const FieldInfo& field : context.physics.fields()) {
    if (field.slot < 32) slots[field.stagger[across]] |= 1U << field.slot;
    for (const std::span<const DrivenPoint> points : driven) {
      if (std::ranges::find(points, field.slot, &DrivenPoint::slot) != points.end())
        is_driven[field.stagger[across]] = 1;
    }
  }
  context.communicator.max(is_driven);
  return (is_driven[0] > 0 ? 0 : slots[0]) | (is_driven[1] > 0 ? 0 : slots[1]);
}

}  // namespace undula
