#pragma once

#include "solvers/engine/stopping/peak_finder.hpp"

namespace undula {

/// Whether a job ends when its fields have decayed, or has transforms that need them to.
bool cares_for_decay(const Scenario& scenario);

/// Tells how far the fields in the grid have fallen. It uses only maxima, so all splits of a job agree.
template <class Real>
class DecayGauge {
 public:
  DecayGauge(const Context& context, const Observable<Real>& observable, std::span<const Source> sources);

  bool looks_at(Index step) const;
  void look(Index step);

  /// At the last look, the larger of the shares that each half-step's fields have left of their peak. A
  /// standing wave so counts in any phase. The field of a charge that the sources leave does not count.
  double decay() const { return state_.decay; }
  /// What a look would find now.
  double decay_now() const;
  /// By FieldInfo::at_half_steps.
  const std::array<double, 2>& peaks() const { return state_.peaks; }
  /// In steps: when the sources are over, and every monitor has started.
  double earliest_end() const { return earliest_end_; }
  /// Whether that has passed, and the decay is as far as the job asks for.
  bool decayed() const { return state_.decayed != 0; }

  void keep_state(Archive& archive);

 private:
  struct State {
    std::array<double, 2> peaks{};
    double decay = 1;
    Index decayed = 0;
  };

  /// Raises the peaks to the fields as they are, and returns the share of them that is left.
  double measure(std::array<double, 2>& peaks) const;

  std::array<PeakFinder<Real>, 2> finders_;
  Box inside_;
  double wanted_;
  double earliest_end_;
  bool starts_loud_;
  std::optional<bool> static_half_;
  /// At the last look, if only one field counts. A standing wave takes that one through zero.
  double share_before_ = 0;
  State state_;
};

}  // namespace undula
