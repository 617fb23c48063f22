#include "solvers/gradient/store_plan.hpp"

#include <algorithm>
#include <limits>

#include "solvers/core/errors.hpp"

namespace undula {

StoreSize::StoreSize(const Scenario& scenario, const Physics& physics, const Sensitivity& sensitivity,
                     std::uint32_t idle_slots, int shots) {
  const auto channels = static_cast<double>(std::ranges::count_if(
      sensitivity.channels(), [&](const auto& channel) { return !is_idle(physics, channel, idle_slots); }));
  const auto products =
      static_cast<double>(std::ranges::count_if(sensitivity.products(), [&](const auto& product) {
        return !is_idle(physics, sensitivity, product, idle_slots);
      }));
  const double value = scenario.bytes_per_value();
  if (needs_spectra(physics)) {
    for_row = value * (2 * channels * shots + products);
  } else {
    // The filters of the layers are counted as though every other point had them.
    for_row = value * channels * shots;
    for_point = value * shots * (products * (sensitivity.degree() + 1) + 2 * channels);
  }
}

StorePlan plan_store(const Context& context, const HistoryShape& whole, const StoreSize& size,
                     double bytes_of_bookmarks, double room) {
  constexpr int kMostStages = 64;
  const Box& points = whole.points;
  const Frame frame = choose_frame(context.scenario.grid);
  const int across = frame.grid_axis(
      points.extent(frame.grid_axis(2)) > 1 ? 2 : (points.extent(frame.grid_axis(1)) > 1 ? 1 : 0));
  const Index planes = std::max<Index>(points.extent(across), 1);
  const bool can_be_cut = context.physics.stepping().is_own_adjoint();
  const auto most_slabs =
      can_be_cut ? static_cast<Index>(context.communicator.max(static_cast<double>(planes))) : 1;
  for (Index slabs = 1; slabs <= most_slabs; ++slabs) {
    const Index in_slab = points.empty() ? 0 : points.with_range(across, 0, divide_up(planes, slabs)).size();
    // See NumberedBox.
    const bool can_be_numbered = in_slab <= std::numeric_limits<unsigned>::max();
    std::vector<double> lacking;
    for (int stages = 1; stages <= (whole.is_transformed ? 1 : kMostStages); ++stages)
      lacking.push_back(can_be_numbered ? size.of(in_slab, divide_up(whole.rows, stages)) +
                                              (stages - 1) * bytes_of_bookmarks - room
                                        : 1);
    context.communicator.max(lacking);
    const auto fitting = std::ranges::find_if(lacking, [](double bytes) { return bytes <= 0; });
    if (fitting == lacking.end()) continue;

    HistoryShape shape = whole;
    shape.rows = divide_up(whole.rows, fitting - lacking.begin() + 1);
    StorePlan plan{{}, static_cast<int>(divide_up(whole.rows, shape.rows))};
    for (Index n = 0; n < slabs; ++n) {
      shape.points = points.with_range(across, points.low[across] + points.extent(across) * n / slabs,
                                       points.low[across] + points.extent(across) * (n + 1) / slabs);
      plan.slabs.push_back(shape);
    }
    return plan;
  }
  throw InputError(can_be_cut ? "gradient: the history of one plane of the grid does not fit in memory; use "
                                "a shorter run, a smoother "
                                "waveform or more ranks"
                              : "gradient: the history of the fields does not fit in memory, even a part of "
                                "the run at a time; use a shorter run or more ranks");
}

}  // namespace undula
