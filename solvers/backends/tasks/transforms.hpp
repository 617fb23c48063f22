#pragma once

#include <array>
#include <cmath>

#include "solvers/core/portable.hpp"
#include "solvers/core/vector.hpp"

// The tasks that sum records up over time.
namespace undula {

/// Adds one record to what a map keeps for each point.
template <class Real>
struct Accumulate {
  enum class Statistic { peak, peak_negative, squares, transform };
  static constexpr int kMostFrequencies = 8;

  Index count = 0;
  Statistic statistic = Statistic::peak;
  const Real* record = nullptr;
  double* totals = nullptr;  ///< A transform has a real and an imaginary part, by frequency and point.
  int frequencies = 0;
  std::array<std::array<double, 2>, kMostFrequencies> phasors{};

  UNDULA_INLINE void operator()(Index n) const {
    const double value = record[n];
    if (statistic == Statistic::peak && !(std::abs(value) <= totals[n])) totals[n] = std::abs(value);
    if (statistic == Statistic::peak_negative && !(-value <= totals[n])) totals[n] = -value;
    if (statistic == Statistic::squares) totals[n] += value * value;
    UNDULA_UNROLL
    for (int f = 0; f < kMostFrequencies; ++f) {
      if (f >= frequencies) break;
      totals[2 * (f * count + n)] += value * phasors[f][0];
      totals[2 * (f * count + n) + 1] += value * phasors[f][1];
    }
  }
};

/// Takes weighted sums of two values from anywhere in the fields.
template <class Real>
struct Gather {
  struct Pair {
    std::array<Index, 2> offset{};
    std::array<Real, 2> weight{};
  };

  Index count = 0;
  const Pair* pairs = nullptr;
  const Real* fields = nullptr;
  Real* values = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    const Pair pair = pairs[n];
    values[n] = pair.weight[0] * fields[pair.offset[0]] + pair.weight[1] * fields[pair.offset[1]];
  }
};

/// Adds several records to running transforms, so that those are read and written only once for all of them.
/// Records are added in turn, so it does not matter how they are batched.
template <class Real>
struct TransformRecords {
  Index count = 0;  ///< The values of a record, times `parts`.
  int parts = 0;    ///< A real and an imaginary one for each frequency.
  int records = 0;
  Index values_in_record = 0;
  const Real* values = nullptr;
  const double* phasors = nullptr;  ///< By record, then part.
  double* totals = nullptr;         ///< By value, then part.

  UNDULA_INLINE void operator()(Index n) const {
    const Index value = n / parts;
    const Index part = n - value * parts;
    double total = totals[n];
    for (Index record = 0; record < records; ++record)
      total += values[record * values_in_record + value] * phasors[record * parts + part];
    totals[n] = total;
  }
};

/// Copies out the transforms of a few values, each followed by the value itself; see Witnesses.
template <class Real>
struct PickTransforms {
  Index count = 0;
  Index frequencies = 0;
  const Index* places = nullptr;  ///< Zeros stand for a negative one.
  Index value_stride = 0;
  Index frequency_stride = 0;
  const double* totals = nullptr;
  const Real* record = nullptr;  ///< There may be none yet.
  double* picked = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    const Index place = places[n / (2 * frequencies + 1)];
    const Index part = n % (2 * frequencies + 1);
    picked[n] = 0;
    if (place < 0) return;
    if (part < 2 * frequencies) {
      picked[n] = totals[2 * (place * value_stride + part / 2 * frequency_stride) + part % 2];
    } else if (record != nullptr) {
      picked[n] = record[place];
    }
  }
};

/// Of such transforms of pairs of values, sums weight * first * conj(second) over each chunk of pairs.
struct SumProducts {
  static constexpr Index kInChunk = 256;

  Index count = 0;  ///< The chunks times the frequencies.
  Index frequencies = 0;
  Index pairs = 0;
  const double* weights = nullptr;
  const double* totals = nullptr;
  double* sums = nullptr;  ///< A real and an imaginary part for each n.

  UNDULA_INLINE void operator()(Index n) const {
    const Index chunk = n / frequencies;
    double real = 0;
    double imaginary = 0;
    for (Index pair = chunk * kInChunk; pair < pairs && pair < (chunk + 1) * kInChunk; ++pair) {
      const double* first = totals + 2 * ((2 * pair - chunk) * frequencies + n);
      const double* second = first + 2 * frequencies;
      real += weights[pair] * (first[0] * second[0] + first[1] * second[1]);
      imaginary += weights[pair] * (first[1] * second[0] - first[0] * second[1]);
    }
    sums[2 * n] = real;
    sums[2 * n + 1] = imaginary;
  }
};

}  // namespace undula
