#pragma once

#include <array>
#include <cstdint>

#include "solvers/core/portable.hpp"
#include "solvers/core/vector.hpp"

// The tasks that read fields at points, and resample them in time.
namespace undula {

/// The interpolation weights of a list of coordinates along one axis.
template <class Real>
struct TapTable {
  Index count = 0;
  int width = 0;
  Index stride = 0;
  const Index* offset = nullptr;  ///< Of each coordinate's first tap.
  const Real* weights = nullptr;
};

/// Interpolates a field at a list of points, or at every combination of the three tables' entries.
template <class Real>
struct Sample {
  /// A field that is stepped at half times is the mean of two samples.
  enum class Part { whole, first_half, second_half };
  static constexpr int kWide = 8;  ///< The taps of a sinc.

  Index count = 0;
  std::array<TapTable<Real>, 3> taps{};
  bool lattice = false;
  Part part = Part::whole;
  const Real* field = nullptr;
  Real* values = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    // Most lattices are small enough for the much quicker 32-bit division.
    const auto divide = [&](Index a, Index b) {
      return count >> 32 == 0 ? static_cast<std::uint32_t>(a) / static_cast<std::uint32_t>(b) : a / b;
    };
    const Index row = lattice ? divide(n, taps[0].count) : 0;
    const Index k = lattice ? divide(row, taps[1].count) : n;
    const Index j = lattice ? row - k * taps[1].count : n;
    const Index i = n - row * taps[0].count;
    const Real* corner = field + taps[0].offset[i] + taps[1].offset[j] + taps[2].offset[k];
    Real sum = 0;
    for (int c = 0; c < taps[2].width; ++c) {
      const Real* plane = corner + c * taps[2].stride;
      const Real weight = taps[2].weights[k * taps[2].width + c];
      if (weight == 0) continue;
      if (taps[0].width == kWide && taps[1].width == kWide) {
        add_wide_plane(sum, plane, weight, i, j);
      } else {
        add_plane(sum, plane, weight, i, j);
      }
    }
    if (part != Part::whole) sum *= Real{0.5};
    // Adding zero drops the sign of a zero, the one bit that may depend on the tiling.
    values[n] = ((part == Part::second_half ? values[n] : 0) + sum) + 0;
  }

  UNDULA_INLINE void add_plane(Real& sum, const Real* plane, Real weight, Index i, Index j) const {
    for (int b = 0; b < taps[1].width; ++b) {
      const Real across = weight * taps[1].weights[j * taps[1].width + b];
      if (across == 0) continue;
      const Real* line = plane + b * taps[1].stride;
      for (int a = 0; a < taps[0].width; ++a)
        sum += across * taps[0].weights[i * taps[0].width + a] * line[a * taps[0].stride];
    }
  }

  /// The same sum for a sinc. All its values are read first, so that a GPU waits for memory only once.
  UNDULA_INLINE void add_wide_plane(Real& sum, const Real* plane, Real weight, Index i, Index j) const {
    std::array<Real, kWide> across;
    std::array<std::array<Real, kWide>, kWide> lines;
    UNDULA_UNROLL
    for (int b = 0; b < kWide; ++b) {
      across[b] = weight * taps[1].weights[j * kWide + b];
      UNDULA_UNROLL
      for (int a = 0; a < kWide; ++a)
        lines[b][a] = across[b] != 0 ? plane[b * taps[1].stride + a * taps[0].stride] : 0;
    }
    UNDULA_UNROLL
    for (int b = 0; b < kWide; ++b) {
      UNDULA_UNROLL
      for (int a = 0; a < kWide; ++a) sum += across[b] * taps[0].weights[i * kWide + a] * lines[b][a];
    }
  }
};

/// Sets some values to a multiple of others, or adds that to them.
template <class Real>
struct AddScaled {
  Index count = 0;
  Real weight = 1;
  bool adds = false;
  const Real* values = nullptr;
  Real* target = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    target[n] = ((adds ? target[n] : 0) + weight * values[n]) + 0;
  }
};

template <class Real>
struct Scatter {
  Index count = 0;
  const Index* places = nullptr;
  const Real* values = nullptr;
  Real* target = nullptr;

  UNDULA_INLINE void operator()(Index n) const { target[places[n]] = values[n]; }
};

/// Adds the samples of some steps to the records that their filter reaches; see Resampler. Steps are added in
/// turn, so it does not matter how they are batched.
template <class Real>
struct Resample {
  Index count = 0;  ///< The records times the points.
  Index points = 0;
  Index were_open = 0;  ///< The first records, which go on from `open`.
  Index finishing = 0;  ///< The first records, which go to `finished`. The others go to `still_open`.
  Index taps = 0;
  const Index* first_step = nullptr;  ///< Of each record's taps.
  const double* weights = nullptr;    ///< By record, then tap.
  const Real* samples = nullptr;      ///< By step, then point.
  const double* open = nullptr;
  double* still_open = nullptr;
  Real* finished = nullptr;

  UNDULA_INLINE void operator()(Index n) const { add_to<1>(n / points, n % points); }

  /// The same for N points of a record together.
  template <int N>
  UNDULA_INLINE void add_to(Index record, Index point) const {
    const Index place = record * points + point;
    std::array<double, N> sums;
    for (int n = 0; n < N; ++n) sums[n] = record < were_open ? open[place + n] : 0;
    for (Index tap = 0; tap < taps; ++tap) {
      const Real* values = samples + (first_step[record] + tap) * points + point;
      for (int n = 0; n < N; ++n) sums[n] += weights[record * taps + tap] * values[n];
    }
    for (int n = 0; n < N; ++n) {
      // Adding zero drops the sign of a sum that is too small for Real.
      if (record < finishing) finished[place + n] = static_cast<Real>(sums[n]) + 0;
      if (record >= finishing) still_open[place + n - finishing * points] = sums[n];
    }
  }
};

}  // namespace undula
