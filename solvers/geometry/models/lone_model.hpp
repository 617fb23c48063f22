#pragma once

#include "solvers/geometry/models/node_models.hpp"
#include "solvers/geometry/painter.hpp"

namespace undula {

/// Paints the one coefficient of a medium that is nothing but a model, row by row, and gives each run a pack
/// of its own. See Medium::is_one_model() and CoefficientRule::of_one_substance.
template <class Real>
void paint_lone_model(const Medium& medium, const Layout& layout, const CoefficientRule& rule,
                      PackedCoefficients<Real>& result) {
  const Box& box = layout.box();
  const NodeModels models(medium, box);
  const int along = layout.frame.row_axis;
  const Box rows = box.with_range(along, box.low[along], box.low[along] + 1);
#pragma omp parallel for schedule(static)
  for (Index row = 0; row < rows.size(); ++row) {
    Index3 point = point_in(rows, row);
    const Index run = run_of(layout, point);
    Substance substance = models.material();
    for (Index n = 0; n < round_up(box.extent(along), kPackWidth); ++n) {
      // Padding repeats the last point.
      point[along] = std::min(box.low[along] + n, box.high[along] - 1);
      models.read(point, substance);
      double coefficient = 0;
      rule.of_one_substance(substance, point, {&coefficient, 1});
      result.packs[run * kPackWidth + n] = static_cast<Real>(coefficient);
      result.pack_of_run[run + n / kPackWidth] = static_cast<std::uint32_t>(run + n / kPackWidth);
    }
  }
}

}  // namespace undula
