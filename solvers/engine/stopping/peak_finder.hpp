#pragma once

#include "solvers/backends/buffer.hpp"
#include "solvers/monitors/monitor.hpp"

namespace undula {

/// Finds the largest magnitude among the fields of one half-step.
template <class Real>
class PeakFinder {
 public:
  PeakFinder(const Context& context, const Observable<Real>& observable, bool half_step_fields)
      : context_(context), observable_(observable) {
    for (const FieldInfo& field : context.physics.fields()) {
      if (field.at_half_steps == half_step_fields && !field.unit.empty()) slots_.push_back(field.slot);
    }
    peaks_ = {context.backend, std::ssize(slots_)};
  }

  /// Over all ranks; infinite for NaN.
  double peak_in(const Box& box) const {
    const Layout& layout = observable_.layout();
    const Box mine = intersection(box, context_.decomposition.owned(context_.communicator.rank()));
    double peak = 0;
    if (!mine.empty()) {
      for (std::size_t n = 0; n < slots_.size(); ++n) {
        context_.backend.reduce(
            PeakMagnitude<Real>{layout.frame.to_storage(mine.extents()),
                                layout.frame.to_storage(layout.view.stride),
                                observable_.field(slots_[n]) + layout.view.offset(mine.low)},
            peaks_.data() + n);
      }
      for (const double value : peaks_.download(0, peaks_.size()))
        peak = std::isnan(value) ? kInfinity : std::max(peak, value);
    }
    return context_.communicator.max(peak);
  }

 private:
  Context context_;
  const Observable<Real>& observable_;
  std::vector<int> slots_;
  Buffer<double> peaks_;
};

}  // namespace undula
