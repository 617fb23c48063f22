#pragma once

#include <array>

#include "solvers/core/portable.hpp"
#include "solvers/core/vector.hpp"

// The tasks that fill the table of an adjoint run's signals, which is by step and then by signal.
namespace undula {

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
