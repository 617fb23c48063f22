#pragma once

#include <memory>

#include "solvers/numerics/signals/time_warp.hpp"

namespace undula {

/// The warp of the sources that are sampled alike. They ask for the same blocks in turn, and share the work.
class SourceWarp {
 public:
  SourceWarp(const Scenario& scenario, double lag)
      : time_step_(scenario.time_step),
        lag_(lag),
        warp_(scenario, TimeWarp::Direction::into_steps, {1, lag}) {}

  /// Returns the block that holds a step, and its values. There are none if all are zero.
  std::pair<WarpBlock, std::vector<double>> warp(const Waveform& waveform, double delay, Index step);

  /// Turns the derivatives by some warped signals in each step into those by their samples before the warp.
  void pull_back(const std::vector<std::vector<double>*>& signals) const;

 private:
  double time_step_;
  double lag_;
  TimeWarp warp_;
  WarpBlock block_;
  std::optional<TimeWarp::Transform> transform_;  ///< Of that block, once it is needed.
};

/// A waveform as the steps must be driven with it, for their traces to be free of time dispersion.
class SteppedWaveform {
 public:
  /// The waveform must outlive it.
  SteppedWaveform(std::shared_ptr<SourceWarp> warp, const Waveform& waveform, double delay)
      : warp_(std::move(warp)), waveform_(&waveform), delay_(delay) {}

  /// At the warp's lag after a step. It is quickest if the steps come in order.
  double at(Index step);
  /// Whether the step that was last asked for lies well before or after the waveform.
  bool is_silent() const { return values_.empty(); }

 private:
  std::shared_ptr<SourceWarp> warp_;
  const Waveform* waveform_;
  double delay_;
  WarpBlock block_;
  std::vector<double> values_;
};

}  // namespace undula
