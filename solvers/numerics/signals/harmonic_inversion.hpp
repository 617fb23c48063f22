#pragma once

#include <array>
#include <complex>
#include <span>
#include <vector>

namespace undula {

/// Sample n of each trace holds the real part of its amplitude times exp(-i turn n).
struct Harmonic {
  std::complex<double> turn;  ///< In radians a sample; the imaginary part is negative if it decays.
  double error = 0;           ///< Of that.
  std::vector<std::complex<double>> amplitudes;
};

/// The decaying tones that some traces of one length share, between two turns, in rising order. They are
/// resolved far better than by a Fourier transform. Only those are given that two fits agree on.
std::vector<Harmonic> harmonics_of(std::span<const std::span<const double>> traces,
                                   const std::array<double, 2>& turns);

}  // namespace undula
