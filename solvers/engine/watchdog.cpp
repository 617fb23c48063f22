#include "solvers/engine/watchdog.hpp"

#include <fmt/core.h>

#include "solvers/core/errors.hpp"
#include "solvers/core/text.hpp"

namespace undula {

template <class Real>
Watchdog<Real>::Watchdog(const Job& job, const Observable<Real>& observable)
    : job_(job), observable_(observable) {
  // The other fields feed these within the same step.
  for (const FieldInfo& field : job.physics.fields()) {
    if (!field.at_half_steps) slots_.push_back(field.slot);
  }
  peaks_ = {job.backend, std::ssize(slots_)};
}

template <class Real>
void Watchdog<Real>::after_step(Index step) {
  constexpr Index kInterval = 200;
  if (alarmed_ || step == 1 || step % kInterval == 0) look(step);
}

template <class Real>
void Watchdog<Real>::look(Index step) {
  constexpr double kAlarmingShareOfLargest = 1e-10;
  const Grid& grid = job_.scenario.grid;
  const double peak = peak_in(grid.points());
  alarmed_ = peak > kAlarmingShareOfLargest * std::numeric_limits<Real>::max();
  if (std::isfinite(peak)) return;

  const Box box = smallest_box_around_overflow();
  Vec3 middle{};
  Index widest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    middle[axis] = grid[axis].position(static_cast<double>(box.low[axis] + box.high[axis]) / 2);
    widest = std::max(widest, box.extent(axis));
  }
  throw AgreedError(
      fmt::format("the run blew up by step {} (t = {}): the fields are not finite within {} of {}{}; look at "
                  "the sources and "
                  "materials there, and try smaller amplitudes, a shorter time.step{}",
                  step, with_prefix(static_cast<double>(step) * job_.scenario.time_step, "s"),
                  counted(divide_up(widest, 2), "cell"), position_text(middle),
                  grid.tolerant_region().contains({middle, middle}) ? "" : ", in an absorbing layer",
                  sizeof(Real) == 4 ? " or precision: double" : ""));
}

template <class Real>
double Watchdog<Real>::peak_in(const Box& box) const {
  const Layout& layout = observable_.layout();
  const Box mine = intersection(box, job_.decomposition.owned(job_.communicator.rank()));
  double peak = 0;
  if (!mine.empty()) {
    for (std::size_t n = 0; n < slots_.size(); ++n) {
      job_.backend.reduce(PeakMagnitude<Real>{layout.frame.to_storage(mine.extents()),
                                              layout.frame.to_storage(layout.view.stride),
                                              observable_.field(slots_[n]) + layout.view.offset(mine.low)},
                          peaks_.data() + n);
    }
    for (const double value : peaks_.download(0, peaks_.size()))
      peak = std::isnan(value) ? kInfinity : std::max(peak, value);
  }
  return job_.communicator.max(peak);
}

template <class Real>
Box Watchdog<Real>::smallest_box_around_overflow() const {
  Box box = job_.scenario.grid.points();
  for (int axis = 0; axis < 3; ++axis) {
    for (const Side side : {kLow, kHigh}) {
      // Shaves off ever thinner slices for as long as they are sound.
      for (Index slice = box.extent(axis) / 2; slice > 0;) {
        const Index cut = side == kLow ? box.low[axis] + slice : box.high[axis] - slice;
        const Box lower = box.with_range(axis, box.low[axis], cut);
        const Box upper = box.with_range(axis, cut, box.high[axis]);
        if (std::isfinite(peak_in(side == kLow ? lower : upper))) {
          box = side == kLow ? upper : lower;
          slice = std::min(slice, box.extent(axis) / 2);
        } else {
          slice /= 2;
        }
      }
    }
  }
  return box;
}

template class Watchdog<float>;
template class Watchdog<double>;

}  // namespace undula
