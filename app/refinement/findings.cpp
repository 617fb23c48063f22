#include "app/refinement/findings.hpp"

#include <algorithm>

namespace undula {

std::vector<Finding> findings_of(std::span<const RefinedRun> runs, int order_of_scheme, double rounding) {
  const std::span<const RefinedRun> last = runs.last(3);
  std::vector<Finding> findings;
  for (std::size_t n = 0; n < runs.front().datasets.size(); ++n) {
    const Dataset& dataset = runs.front().datasets[n];
    const auto change = [&](const RefinedRun& from, const RefinedRun& to) {
      return change_between(from.datasets, to.datasets, n);
    };
    const std::array changes{change(last[0], last[1]), change(last[1], last[2]), change(last[0], last[2])};
    // It vanishes, or has no values at all.
    if (!std::isfinite(changes[0] + changes[1] + changes[2])) continue;
    Finding finding{dataset.monitor,
                    dataset.name(),
                    runs[1].finer == 1 ? change(runs[0], runs[1]) : 0,
                    changes[1],
                    grid_error({1 / last[0].finer, 1 / last[1].finer, 1 / last[2].finer}, changes,
                               order_of_scheme, rounding),
                    {}};
    if (dataset.axes.size() > 1 && dataset.axes[1].name == "frequency")
      finding.finest.error += last[2].unsettled;
    for (const RefinedRun& run : runs) finding.errors.push_back(change(run, last[2]) + finding.finest.error);
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace undula
