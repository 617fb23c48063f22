#pragma once

#include "solvers/monitors/sampling/channel.hpp"
#include "solvers/numerics/signals/resampling_filter.hpp"

namespace undula {

/// Filters a probe's samples of every step into records at another interval. It works in the back end's
/// memory.
template <class Real>
class Resampler {
 public:
  /// It makes `records` in all, of `points` values each, from batches of up to `most_steps`.
  Resampler(Backend& backend, const ResamplingFilter& filter, Index records, Index points, Index most_steps);

  /// Takes the samples of the next steps. Returns the records that no later step will change, or with
  /// `last`, all that are left.
  Records<Real> add(const Real* samples, Index steps, bool last);

  void keep_state(Archive& archive, const std::string& name, const Channel<Real>& channel);

 private:
  /// Fills in the task's weights for the steps that it is about to add.
  void weigh(Resample<Real>& task, Index steps);

  Backend& backend_;
  ResamplingFilter filter_;
  Index records_;
  Index points_;
  Index steps_taken_ = 0;
  Index records_written_ = 0;
  Index records_begun_ = 0;
  Buffer<double> open_;  ///< The sums of those that are begun but not written, by record and point.
  Buffer<double> next_open_;
  Buffer<Real> finished_;
  Buffer<double> weights_;
  Buffer<Index> first_steps_;
};

/// What one field of a resampled probe takes, its samples included.
double bytes_of_resampling(const Series& series, Index points, double time_step);

}  // namespace undula
