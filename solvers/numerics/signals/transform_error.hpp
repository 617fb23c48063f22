#pragma once

#include <complex>
#include <span>
#include <vector>

#include "solvers/core/vector.hpp"

namespace undula {

/// A monitor's running transforms at one step, condensed into a few sums with random signs. Such sums keep
/// the lengths of the transforms, and of their changes, to within about a fifth.
struct TransformReading {
  static constexpr int kSumsOfKind = 8;  ///< For the fields at whole steps, and again for the others.
  static constexpr int kSums = 2 * kSumsOfKind;

  Index step = 0;
  double decay = 1;                        ///< The share of their peak that the grid's fields have left.
  std::vector<std::complex<double>> sums;  ///< By frequency, then kind.
};

/// What the changes of a transform are measured against.
struct Yardstick {
  /// The products of these turn a sum into a share of the largest field that the grid has held.
  std::vector<double> by_frequency;
  std::array<double, 2> by_kind{1, 1};
  double least_share = 0;     ///< A frequency counts as if it had at least this share of the strongest.
  bool of_power = false;      ///< The results go as the square of the fields.
  double crossing_steps = 0;  ///< An echo may take twice this to come back.
  double enough = kInfinity;  ///< Any error above this may be given instead of the worst.
};

/// The weakest frequency of a reading, as a share of the largest field.
double faintest_in(const TransformReading& reading, const Yardstick& yardstick);
/// Nothing, that is, but rounding errors and the faint forerunner that differences send ahead of a wave.
bool has_seen_nothing(const TransformReading& reading, const Yardstick& yardstick);

/// How far two readings are apart, as a share of the size of the first, at the worst frequency.
double error_between(const TransformReading& one, const TransformReading& other, const Yardstick& yardstick);

/// Estimates how far the `last` reading is from what an endless run would give, as a share of its size, at
/// the worst frequency. The `earlier` ones are evenly spaced from step 0 on, and none is later than it.
///
/// A ringing mode adds a geometric series, whose sum Aitken's extrapolation finds. Echoes do not, so what is
/// still to come is also taken to be what came lately, times the share of the fields that is left since.
double error_of(const TransformReading& last, std::span<const TransformReading> earlier,
                const Yardstick& yardstick);

}  // namespace undula
