#pragma once

#include <span>
#include <vector>

#include "solvers/core/scenario/scenario.hpp"
#include "solvers/numerics/signals/real_fft.hpp"
#include "solvers/numerics/signals/warp_stages.hpp"

namespace undula {

/// The frequency at which leapfrog steps act as the true waves do at another.
double stepped_frequency(double frequency, double time_step);

/// Takes the time dispersion out of a run. Leapfrog steps at the angular frequency W solve exactly the
/// equations of w = 2 sin(W dt / 2) / dt, whatever the medium. So each tone of a source is moved from w to W,
/// and each tone of a trace back again (Koene and others, Geophysical Journal International 213, 2018).
///
/// A tone at one time is then made of the same tone at a nearby one, and so a signal is warped block by
/// block. Blocks grow with the time, which keeps the cost near that of one FFT. They do not depend on the
/// length of the run, or on where it was resumed. What lies far above the sources' band passes unchanged.
class TimeWarp {
 public:
  enum class Direction { into_steps, out_of_steps };

  /// Sample n lies at (n * interval + lag) steps.
  struct Timing {
    double interval = 1;
    double lag = 0;
    bool of_half_step_means = false;  ///< The samples are such means, which dull a signal.
    /// Before its start a signal is its own mirror image times this. One that starts at rest is even or odd,
    /// and would otherwise jump.
    double image = 0;

    bool operator==(const Timing&) const = default;
  };

  /// Warps one block of any number of signals. Any thread may call it.
  class Transform {
   public:
    Transform(const TimeWarp& warp, const WarpBlock& block);

    const WarpBlock& block() const { return stages_.block; }
    /// They refer to its tables.
    WarpStages stages() const;
    /// Takes the samples from block().from on. Those that are missing at the end count as zero.
    std::vector<double> operator()(std::span<const double> signal) const;
    /// Its transpose, for a bundle: from the samples [first, end) of the result to those [from, to) of the
    /// signals.
    std::vector<double> transposed(std::span<const double> bundle) const;

   private:
    WarpStages stages_;
    bool keeps_sum_;
    RealFft fft_;
    std::vector<WarpLine> lines_;
  };

  TimeWarp(const Scenario& scenario, Direction direction, const Timing& timing);

  /// The most steps that may lie between the samples of a trace.
  static double longest_interval(const Scenario& scenario);

  WarpBlock block_holding(Index sample) const;
  /// How many samples past one still count for it, out of the steps.
  Index margin_at(Index sample) const;

  bool operator==(const TimeWarp&) const = default;

 private:
  struct Accuracy {
    double margin = 1;        ///< Against the least.
    double steepness = 0;     ///< Of the transition.
    Index padding = 0;        ///< The length of the FFT over that of the signal.
    double window_shape = 0;  ///< For interpolating its spectrum.
  };

  Accuracy accuracy() const;
  WarpBlock block_from(Index first) const;

  Direction direction_;
  Timing timing_;
  // In radians a step: all below `whole_` is warped, and nothing above `none_`.
  double whole_;
  double none_;
};

}  // namespace undula
