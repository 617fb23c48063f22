#pragma once

#include <array>
#include <complex>
#include <span>
#include <vector>

#include "solvers/core/vector.hpp"

namespace undula {

/// Samples at even intervals, as many in each.
using SampledTraces = std::span<const std::span<const double>>;

/// Sample n of each trace holds the real part of its amplitude times exp(-i turn n).
struct Harmonic {
  std::complex<double> turn;  ///< In radians a sample; the imaginary part is negative if it decays.
  double error = 0;           ///< Of that.
  std::vector<std::complex<double>> amplitudes;
};

/// Filter diagonalization (Wall and Neuhauser 1995; Mandelshtam and Taylor 1997). The matrices c[n + m] and
/// c[n + m + 1] of a sum of tones u^n make a pencil whose eigenvalues are the u. Transforming their rows and
/// columns at a few frequencies leaves a small pencil, which has the tones near those. Each trace adds rows.
class TracePencil {
 public:
  /// Each trace's matrix has `aspect` times as many columns as rows, an odd number. More columns resolve more
  /// tones, if there are enough different traces to make up the rows.
  TracePencil(SampledTraces traces, Index first, Index end, Index aspect)
      : traces_(traces), first_(first), rows_((end - first) / (1 + aspect)), columns_(aspect * rows_) {}

  /// Their amplitudes are those at its first sample.
  std::vector<Harmonic> between(double low, double high) const;

 private:
  std::vector<Harmonic> near(double turn, Index lines) const;

  SampledTraces traces_;
  Index first_;
  Index rows_;
  Index columns_;
};

}  // namespace undula
