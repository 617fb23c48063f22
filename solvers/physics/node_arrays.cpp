#include "solvers/physics/node_arrays.hpp"

#include <algorithm>

namespace undula {

std::array<Index3, NodeArrays::kCorners.size()> NodeArrays::shifts_in(const Grid& grid) {
  const Frame frame = choose_frame(grid);
  std::array<Index3, kCorners.size()> shifts{};
  for (const int corner : kCorners) {
    for (int a = 0; a < 3; ++a)
      shifts[corner][a] = grid[a].collapsed() ? 0 : corner >> frame.storage_axis(a) & 1;
  }
  return shifts;
}

CoefficientRule NodeArrays::averaged_rule(const Grid& grid) const {
  return {coefficients, [*this, shifts = shifts_in(grid)](const Medium& medium, const Scene& scene,
                                                          const Index3& point, std::span<double> out) {
            Corners values{};
            for (const int corner : std::span(kCorners).first(corners)) {
              // Along a collapsed axis two corners are one node.
              const auto same = std::ranges::find(shifts, shifts[corner]) - shifts.begin();
              values[corner] = values[same];
              if (same == corner)
                rule.evaluate(medium, scene, Box::of(point).shifted(shifts[corner]).low, values[corner]);
            }
            average(values, out);
          }};
}

}  // namespace undula
