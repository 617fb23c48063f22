#pragma once

#include <span>
#include <vector>

#include "solvers/core/vector.hpp"

namespace undula {

/// The windowed sinc that turns samples taken at every step into records at another interval. Up to kPassband
/// of the new Nyquist frequency nothing changes, and beyond that frequency nothing is left.
class ResamplingFilter {
 public:
  static constexpr double kPassband = 0.75;

  /// `steps_per_record` need not be whole. For `image`, see TimeWarp::Timing.
  explicit ResamplingFilter(double steps_per_record, double image = 0);

  /// How many steps it reaches to either side of a record.
  double reach() const { return reach_; }
  /// The most records that are begun but not written, between steps.
  Index most_open_records() const;
  /// The most records that so many steps can complete.
  Index most_records_in(Index steps) const;

  /// No earlier step has any weight in the record.
  Index first_step_of(Index record) const;
  /// The most steps that count in one record, from that one on.
  Index most_steps_in_record() const { return static_cast<Index>(2 * reach_) + 2; }

  bool has_begun(Index record, Index steps_taken) const {
    return distance(record, steps_taken - 1) <= reach_;
  }
  bool is_complete(Index record, Index steps_taken) const;
  double weight(Index record, Index step) const;
  /// Those of some records from `first` on, by record and then tap. Each has so many taps, from its own first
  /// step.
  std::vector<double> weights(Index first, std::span<const Index> first_steps, Index taps,
                              bool on_threads) const;

 private:
  double distance(Index record, Index step) const {
    return static_cast<double>(record) * steps_per_record_ - static_cast<double>(step);
  }

  double steps_per_record_;
  double image_;
  double reach_;
  double cutoff_;  ///< As a share of the steps' Nyquist frequency.
};

}  // namespace undula
