#pragma once

#include <complex>
#include <span>
#include <vector>

#include "solvers/core/scenario/scenario.hpp"
#include "solvers/numerics/signals/real_fft.hpp"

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
  };

  /// The samples [first, end) of the result follow from the samples [from, to) of the signal.
  struct Block {
    Index first = 0;
    Index end = 0;
    Index from = 0;
    Index to = 0;
  };

  /// Warps one block of any number of signals. Any thread may call it.
  class Transform {
   public:
    Transform(const TimeWarp& warp, const Block& block);

    const Block& block() const { return block_; }
    /// Takes the samples from block().from on. Those that are missing at the end count as zero.
    std::vector<double> operator()(std::span<const double> signal) const;
    /// The same for a bundle of signals.
    std::vector<double> together(std::span<const double> bundle) const;
    /// The transpose of that: from the samples [first, end) of the result to those [from, to) of the signals.
    std::vector<double> transposed(std::span<const double> bundle) const;

   private:
    static constexpr int kTaps = 16;

    /// What one line of the result's spectrum takes from those of the signal.
    struct Line {
      Index first_tap = 0;
      std::array<double, kTaps> weights{};
      std::complex<double> gain;
      double share = 0;  ///< Of the line that is warped.
    };

    template <class Value>
    std::vector<double> warp(std::span<const double> signals) const;

    /// Where a sample lies among the pairs that the FFT takes.
    template <class Value>
    Value& sample_in(std::vector<RealFft::Line<Value>>& pairs, Index sample) const {
      const Index place = (sample - middle_) & (size_ - 1);
      return place % 2 == 0 ? pairs[place / 2].real : pairs[place / 2].imaginary;
    }

    Block block_;
    double image_;
    Index mirrored_;  ///< The samples of that image which count.
    Index size_;      ///< Of the FFT.
    Index middle_;    ///< The sample that the FFT has at its origin.
    bool keeps_sum_;
    RealFft fft_;
    std::vector<Line> lines_;
  };

  TimeWarp(const Scenario& scenario, Direction direction, const Timing& timing);

  /// The most steps that may lie between the samples of a trace.
  static double longest_interval(const Scenario& scenario);

  Block block_holding(Index sample) const;
  /// How many samples past one still count for it, out of the steps.
  Index margin_at(Index sample) const;

 private:
  struct Accuracy {
    double margin = 1;        ///< Against the least.
    double steepness = 0;     ///< Of the transition.
    Index padding = 0;        ///< The length of the FFT over that of the signal.
    double window_shape = 0;  ///< For interpolating its spectrum.
  };

  Accuracy accuracy() const;
  Block block_from(Index first) const;

  Direction direction_;
  Timing timing_;
  // In radians a step: all below `whole_` is warped, and nothing above `none_`.
  double whole_;
  double none_;
};

}  // namespace undula
