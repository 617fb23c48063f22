#pragma once

#include "solvers/monitors/sampling/channel.hpp"
#include "solvers/numerics/signals/time_warp.hpp"

namespace undula {

/// Takes the time dispersion out of the traces of a probe's channel; see TimeWarp. It holds the samples that
/// later records still need, in the back end's memory.
template <class Real>
class TraceWarp {
 public:
  /// Every `stride`-th warped sample is a record.
  TraceWarp(const Context& context, const TimeWarp& warp, Index points, Index stride)
      : context_(context), warp_(warp), points_(points), stride_(stride), block_(warp.block_holding(0)) {}

  /// Takes the next samples. Returns the records that no later sample will change, or with `last`, all that
  /// are left; but none from `end` on.
  Records<Real> add(const Records<Real>& samples, Index end, bool last);

  void keep_state(Archive& archive, const std::string& name, const Channel<Real>& channel);

 private:
  Real* held_from(Index sample) const { return held_.data() + (dropped_ + sample) * points_; }
  void make_room_for(Index samples);

  Context context_;
  TimeWarp warp_;
  Index points_;
  Index stride_;
  WarpBlock block_;  ///< The next one.
  Buffer<Real> held_;
  Index dropped_ = 0;     ///< The samples in that buffer before block_.from,
  Index held_count_ = 0;  ///< and those from there on.
  Buffer<Real> records_;
};

/// What one field of a probe takes for that.
double bytes_of_warping(const Scenario& scenario, const MonitorRequest& request, double points);

}  // namespace undula
