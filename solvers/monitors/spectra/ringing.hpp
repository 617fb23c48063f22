#pragma once

#include <functional>

#include "solvers/core/archive.hpp"
#include "solvers/core/scenario/scenario.hpp"
#include "solvers/numerics/signals/closing_window.hpp"
#include "solvers/numerics/signals/transform_error.hpp"

namespace undula {

/// Lets a monitor's spectra end long before the fields have rung down. Once the sources are over it listens
/// to a few traces. It finds their resonances, and tries out a ClosingWindow on the last of them. If that
/// gives the same spectra as it would have some time ago, the shot can end, and the window is laid on the
/// steps beyond.
///
/// All ranks have the same traces, and so end alike.
class Ringing {
 public:
  /// Adds to a reading what a trace's transforms would gain, by frequency. Their phasors are 1 at step 0.
  using Amend = std::function<void(TransformReading& reading, std::size_t trace,
                                   std::span<const std::complex<double>> gains)>;

  /// `turns` are the monitor's frequencies, in radians a step.
  Ringing(const Scenario& scenario, const MonitorRequest& request, std::vector<double> turns);

  bool listens_at(Index step) const { return step >= first_step_ && step < last_step_; }
  /// Adds to one sample of a trace.
  void hear(std::size_t trace, Index step, double value);

  /// Returns how far the spectra may be out if they are closed from the step of a reading on. That is
  /// infinite unless closing pays. All samples before that step must have been heard.
  double try_closing(const TransformReading& reading, const Yardstick& yardstick, const Amend& amend);

  /// Comes after a try at that step.
  void close_from(Index step) { closing_step_ = step; }
  /// That of the last try, if the spectra are closed from a step on.
  std::optional<double> error_if_closed_from(Index step) const {
    return closing_step_ == step ? std::optional(error_) : std::nullopt;
  }

  Index steps_beyond(Index last_step) const {
    return closing_step_ == last_step ? window_->records() * every_ : 0;
  }
  /// By frequency, for a record of the steps beyond; otherwise nothing.
  std::vector<std::complex<double>> factors_at(Index step) const;

  void keep_state(Archive& archive, const std::string& name, Index step);

 private:
  Index records_before(Index step) const { return divide_up(step - first_step_, every_); }
  /// None if the fields are nearly gone anyway.
  std::optional<ClosingWindow> window_for(Index records) const;
  /// What a reading would be if a window had ended with some of the records.
  TransformReading closed(TransformReading reading, const ClosingWindow& window, Index records,
                          const Amend& amend) const;

  Index every_;
  std::vector<double> turns_;
  bool may_end_early_;
  Index stride_ = 1;  ///< Of the records that are fitted.
  Index first_step_ = std::numeric_limits<Index>::max();
  Index first_try_ = first_step_;
  Index last_step_ = 0;
  std::vector<std::vector<double>> traces_;
  double error_ = kInfinity;
  Index closing_step_ = -1;
  std::optional<ClosingWindow> window_;
};

}  // namespace undula
