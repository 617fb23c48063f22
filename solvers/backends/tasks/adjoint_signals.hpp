#pragma once

#include <array>

#include "solvers/core/numbers.hpp"

// The tasks that lead from a shot's results to the table of its adjoint run's signals, which is by step and
// then by signal.
namespace undula {

/// The derivative of an objective by each of some results; see GradientRequest::Term. It is zero where any of
/// its factors is missing.
struct WeighResiduals {
  Index count = 0;
  Numbers results;
  bool is_given = false;  ///< The data are that derivative themselves.
  // Either may be null, which stands for zeros and for ones. What lies past its end is missing.
  Numbers data;
  Numbers weights;
  double* residuals = nullptr;  ///< Unless it is given; NaN where they are missing.
  double* cotangent = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    const auto read = [n](const Numbers& numbers, double by_default) UNDULA_LAMBDA {
      if (numbers.data == nullptr) return by_default;
      return n < numbers.size ? numbers[n] : std::numeric_limits<double>::quiet_NaN();
    };
    double value = read(data, 0);
    if (!is_given) {
      residuals[n] = (results[n] - value) * read(weights, 1);
      value = residuals[n] * read(weights, 1);
    }
    cotangent[n] = value == value ? value : 0;
  }
};

/// Picks some traces out of many, and divides each by its peak.
template <class Real>
struct ScaleTraces {
  Index count = 0;
  const Index* picked = nullptr;
  Index records = 0;
  Index in_record = 0;
  const double* values = nullptr;
  double* peaks = nullptr;
  Real* scaled = nullptr;  ///< By record, then picked trace.

  UNDULA_INLINE void operator()(Index n) const {
    const double* trace = values + picked[n];
    double peak = 0;
    for (Index record = 0; record < records; ++record) {
      const double size = std::abs(trace[record * in_record]);
      peak = size > peak ? size : peak;
    }
    peaks[n] = peak;
    for (Index record = 0; record < records; ++record)
      scaled[record * count + n] = peak > 0 ? static_cast<Real>(trace[record * in_record] / peak) : 0;
  }
};

/// Multiplies the records of some traces by a banded matrix, which has a row for each step.
template <class Real>
struct MixRecords {
  Index count = 0;  ///< The steps times the traces.
  Index traces = 0;
  Index taps = 0;
  const Index* first_record = nullptr;  ///< Of each step's taps.
  const Real* weights = nullptr;        ///< By step, then tap.
  const Real* records = nullptr;        ///< By record, then trace.
  Real* table = nullptr;                ///< From the signal of the first trace on.
  Index signals_in_table = 0;

  UNDULA_INLINE void operator()(Index n) const {
    const Index step = n / traces;
    const Index trace = n - step * traces;
    const Real* value = records + first_record[step] * traces + trace;
    Real sum = 0;
    for (Index tap = 0; tap < taps; ++tap, value += traces) sum += weights[step * taps + tap] * *value;
    table[step * signals_in_table + trace] = sum;
  }
};

/// Divides some signals by the stretch of the absorbing layers in which they drive.
template <class Real>
struct UnstretchSignals {
  struct Signal {
    Index number = 0;
    std::array<std::array<double, 2>, 3> layers{};  ///< The decay and the gain along each axis, or zeros.
  };

  Index count = 0;
  const Signal* signals = nullptr;
  Index steps = 0;
  Real* table = nullptr;
  Index signals_in_table = 0;

  UNDULA_INLINE void operator()(Index n) const {
    const Signal signal = signals[n];
    std::array<double, 3> memories{};
    for (Index step = 0; step < steps; ++step) {
      Real& entry = table[step * signals_in_table + signal.number];
      double value = entry;
      UNDULA_UNROLL
      for (int a = 0; a < 3; ++a)
        value += memories[a] = signal.layers[a][0] * memories[a] + signal.layers[a][1] * value;
      entry = static_cast<Real>(value);
    }
  }
};

}  // namespace undula
