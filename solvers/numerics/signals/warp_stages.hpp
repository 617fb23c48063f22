#pragma once

#include "solvers/numerics/signals/fft_stages.hpp"

namespace undula {

/// The samples [first, end) of a warped signal follow from the samples [from, to) of the signal.
struct WarpBlock {
  Index first = 0;
  Index end = 0;
  Index from = 0;
  Index to = 0;
};

/// What one line of a warped spectrum takes from those of the signal.
struct WarpLine {
  static constexpr int kTaps = 16;

  Index first_tap = 0;
  std::array<double, kTaps> weights{};
  FftLine<double> gain{};
  double share = 0;  ///< Of the line that is warped.
};

/// The stages that warp one block, with their tables in any processor's memory; see TimeWarp.
struct WarpStages {
  WarpBlock block;
  double image = 0;
  Index mirrored = 0;  ///< The samples of that image which count.
  Index middle = 0;    ///< The sample that the FFT has at its origin.
  FftStages fft;
  const WarpLine* lines = nullptr;
  Index line_count = 0;
  // The lines of the signal that any tap reads. They reach round both ends.
  Index first_tap = 0;
  Index tap_count = 0;

  /// The room that a signal takes while it is warped.
  UNDULA_INLINE Index room() const { return fft.half + 1 + tap_count; }

  /// Where a sample lies among the pairs that the FFT takes.
  template <class Value>
  UNDULA_INLINE Value& sample_in(FftLine<Value>* pairs, Index sample) const {
    const Index place = (sample - middle) & (2 * fft.half - 1);
    return place % 2 == 0 ? pairs[place / 2].real : pairs[place / 2].imaginary;
  }

  /// `read(n)` gives the nth of so many samples from block.from on; the others count as zero. Afterwards
  /// sample_in() finds the result in `pairs`, which must have that room.
  template <class Team, class Value, class Read>
  UNDULA_INLINE void warp(const Team& team, FftLine<Value>* pairs, Index samples, const Read& read) const {
    const Index size = 2 * fft.half;
    FftLine<Value>* spectrum = pairs + fft.half + 1;
    team.for_each(fft.half + 1, [&](Index n) UNDULA_LAMBDA { pairs[n] = FftLine<Value>{}; });
    team.for_each(samples, [&](Index n) UNDULA_LAMBDA { sample_in(pairs, block.from + n) = read(n); });
    team.for_each(mirrored,
                  [&](Index n) UNDULA_LAMBDA { sample_in(pairs, -1 - n) = sample_in(pairs, 1 + n) * image; });
    fft.forward(team, pairs);
    team.for_each(tap_count, [&](Index n) UNDULA_LAMBDA {
      const Index line = (first_tap + n) & (size - 1);
      spectrum[n] = line <= fft.half ? pairs[line] : pairs[size - line].conjugate();
    });
    team.for_each(line_count, [&](Index n) UNDULA_LAMBDA {
      const WarpLine& line = lines[n];
      const FftLine<Value>* taps = spectrum + (line.first_tap - first_tap);
      FftLine<Value> sum{};
      for (int tap = 0; tap < WarpLine::kTaps; ++tap) sum = sum + taps[tap].scaled(line.weights[tap]);
      pairs[n] = pairs[n] + (sum.times(line.gain) - pairs[n]).scaled(line.share);
    });
    team.for_each(2, [&](Index end) UNDULA_LAMBDA { pairs[end * fft.half].imaginary = Value{}; });
    fft.inverse(team, pairs);
  }
};

}  // namespace undula
