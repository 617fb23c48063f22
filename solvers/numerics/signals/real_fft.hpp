#pragma once

#include <cmath>
#include <complex>
#include <vector>

#include "solvers/core/constants.hpp"
#include "solvers/numerics/signals/fft_stages.hpp"

namespace undula {

/// So many signals lie side by side, sample by sample, in a bundle. That lets them share vector instructions.
inline constexpr int kInBundle = 4;

/// It is two vectors that every processor has, since compilers make poor code of a wider one without AVX.
struct BundleSample {
  using Half = double __attribute__((vector_size(kInBundle / 2 * sizeof(double))));

  Half low;
  Half high;

  BundleSample operator+(const BundleSample& other) const { return {low + other.low, high + other.high}; }
  BundleSample operator-(const BundleSample& other) const { return {low - other.low, high - other.high}; }
  BundleSample operator-() const { return {-low, -high}; }
  BundleSample operator*(double factor) const { return {low * factor, high * factor}; }
};

/// The Fourier transform of real signals whose length is a power of two, from 4 on.
class RealFft {
 public:
  explicit RealFft(Index size) : reversed_(size / 2) {
    const Index half = size / 2;
    for (Index n = 0; n < half; ++n) {
      const std::complex<double> turn =
          std::polar(1.0, -kPi * static_cast<double>(n) / static_cast<double>(half));
      turns_.push_back({turn.real(), turn.imag()});
      reversed_[n] = reversed_[n / 2] / 2 + n % 2 * half / 2;
    }
  }

  /// They refer to its tables.
  FftStages stages() const { return {std::ssize(reversed_), reversed_.data(), turns_.data()}; }

  /// Takes the samples in pairs, with room for one more pair, and leaves the lines up to half the size.
  template <class Value>
  void forward(std::vector<FftLine<Value>>& lines) const {
    stages().forward(TeamOfOne{}, lines.data());
  }

  /// Undoes that.
  template <class Value>
  void inverse(std::vector<FftLine<Value>>& lines) const {
    stages().inverse(TeamOfOne{}, lines.data());
  }

 private:
  std::vector<Index> reversed_;
  std::vector<FftLine<double>> turns_;
};

}  // namespace undula
