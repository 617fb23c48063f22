#pragma once

#include "solvers/numerics/signals/warp_stages.hpp"

namespace undula {

/// Takes the time dispersion out of one block of some traces. A back end gives each trace, or a few of them
/// side by side, to a team.
template <class Real>
struct WarpTraces {
  Index count = 0;  ///< Of the traces.
  WarpStages stages;
  Index sample_count = 0;
  const Real* samples = nullptr;  ///< From stages.block.from on: by sample, then trace.
  Index stride = 1;               ///< Every so many warped samples there is a record.
  Index first_record = 0;
  Index record_count = 0;
  Real* records = nullptr;  ///< From that one on: by record, then trace.

  UNDULA_INLINE Index sample_of(Index record) const { return (first_record + record) * stride; }

  UNDULA_INLINE void write(Index record, Index trace, double value) const {
    constexpr double kLeast = std::numeric_limits<Real>::min();
    records[record * count + trace] = value < kLeast && value > -kLeast ? 0 : static_cast<Real>(value);
  }

  /// `pairs` has the room of the stages.
  template <class Team>
  UNDULA_INLINE void take(const Team& team, Index trace, FftLine<double>* pairs) const {
    stages.warp(team, pairs, sample_count,
                [&](Index n) UNDULA_LAMBDA -> double { return samples[n * count + trace]; });
    team.for_each(record_count, [&](Index record) UNDULA_LAMBDA {
      write(record, trace, stages.sample_in(pairs, sample_of(record)));
    });
  }
};

}  // namespace undula
