#pragma once

#include "solvers/core/portable.hpp"
#include "solvers/core/vector.hpp"

namespace undula {

/// A complex number that any processor can work with. `Value` is a double, or a pack of them that stands for
/// as many signals; each gets the same bits either way.
template <class Value>
struct FftLine {
  Value real;
  Value imaginary;

  UNDULA_INLINE FftLine times(const FftLine<double>& factor) const {
    return {real * factor.real - imaginary * factor.imaginary,
            real * factor.imaginary + imaginary * factor.real};
  }
  UNDULA_INLINE FftLine operator+(const FftLine& other) const {
    return {real + other.real, imaginary + other.imaginary};
  }
  UNDULA_INLINE FftLine operator-(const FftLine& other) const {
    return {real - other.real, imaginary - other.imaginary};
  }
  UNDULA_INLINE FftLine scaled(double factor) const { return {real * factor, imaginary * factor}; }
  UNDULA_INLINE FftLine conjugate() const { return {real, -imaginary}; }
};

/// A team shares out the items of a stage, and returns when all are done. A GPU's is a block of threads.
struct TeamOfOne {
  template <class Work>
  UNDULA_INLINE void for_each(Index count, const Work& work) const {
    for (Index n = 0; n < count; ++n) work(n);
  }
};

/// The stages of RealFft, with its tables in any processor's memory.
struct FftStages {
  Index half = 0;  ///< Of the size.
  const Index* reversed = nullptr;
  const FftLine<double>* turns = nullptr;

  template <class Team, class Value>
  UNDULA_INLINE void forward(const Team& team, FftLine<Value>* lines) const {
    transform_pairs(team, lines);
    team.for_each(1, [&](Index /*n*/) UNDULA_LAMBDA { lines[half] = lines[0]; });
    untangle(team, lines, 0.5);
  }

  template <class Team, class Value>
  UNDULA_INLINE void inverse(const Team& team, FftLine<Value>* lines) const {
    const auto conjugate = [&](Index n) UNDULA_LAMBDA { lines[n] = lines[n].conjugate(); };
    team.for_each(half + 1, conjugate);
    untangle(team, lines, 0.5 / static_cast<double>(half));
    transform_pairs(team, lines);
    team.for_each(half + 1, conjugate);
  }

  /// The complex transform of half the size.
  template <class Team, class Value>
  UNDULA_INLINE void transform_pairs(const Team& team, FftLine<Value>* lines) const {
    team.for_each(half, [&](Index n) UNDULA_LAMBDA {
      if (n >= reversed[n]) return;
      const FftLine<Value> line = lines[n];
      lines[n] = lines[reversed[n]];
      lines[reversed[n]] = line;
    });
    for (Index span = 1, stride = half; span < half; span *= 2, stride /= 2) {
      team.for_each(half / 2, [&](Index pair) UNDULA_LAMBDA {
        const Index n = pair & (span - 1);
        FftLine<Value>* both = lines + 2 * pair - n;
        const FftLine<Value> even = both[0];
        const FftLine<Value> odd = both[span].times(turns[n * stride]);
        both[0] = even + odd;
        both[span] = even - odd;
      });
    }
  }

  /// Parts the transforms of the even and the odd samples, and joins them into that of all.
  template <class Team, class Value>
  UNDULA_INLINE void untangle(const Team& team, FftLine<Value>* lines, double scale) const {
    team.for_each(half / 2 + 1, [&](Index n) UNDULA_LAMBDA {
      const FftLine<Value> mirrored = lines[half - n].conjugate();
      const FftLine<Value> even = (lines[n] + mirrored).scaled(scale);
      const FftLine<Value> odd =
          (lines[n] - mirrored).times({scale * turns[n].imaginary, -scale * turns[n].real});
      lines[n] = even + odd;
      lines[half - n] = (even - odd).conjugate();
    });
  }
};

}  // namespace undula
