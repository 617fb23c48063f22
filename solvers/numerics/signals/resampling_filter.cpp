#include "solvers/numerics/signals/resampling_filter.hpp"

#include <algorithm>

#include "solvers/numerics/signals/kaiser.hpp"

namespace undula {
namespace {

// Together these give a ripple of 1e-4 on either side of the transition.
constexpr double kHalfWidth = 20;
constexpr KaiserWindow kResamplingWindow(7.9);

}  // namespace

ResamplingFilter::ResamplingFilter(double steps_per_record, double image)
    : steps_per_record_(steps_per_record),
      image_(image),
      reach_(kHalfWidth * std::max(steps_per_record, 1.0)),
      cutoff_((1 + kPassband) / 2 / std::max(steps_per_record, 1.0)) {}

Index ResamplingFilter::most_open_records() const {
  // A run goes on for a reach past its last record, and the records that it begins there stay open.
  return static_cast<Index>((2 * reach_ + 2) / steps_per_record_) + 2;
}

Index ResamplingFilter::most_records_in(Index steps) const {
  return static_cast<Index>(static_cast<double>(steps) / steps_per_record_) + 2;
}

Index ResamplingFilter::first_step_of(Index record) const {
  return static_cast<Index>(std::floor(distance(record, 0) - reach_));
}

bool ResamplingFilter::is_complete(Index record, Index steps_taken) const {
  return static_cast<double>(steps_taken) > distance(record, 0) + reach_;
}

double ResamplingFilter::weight(Index record, Index step) const {
  const auto at = [&](double steps) {
    return cutoff_ * sinc(cutoff_ * steps) * kResamplingWindow(steps / reach_);
  };
  const double own = at(distance(record, step));
  return image_ != 0 && step > 0 ? own + image_ * at(distance(record, -step)) : own;
}

std::vector<double> ResamplingFilter::weights(Index first, std::span<const Index> first_steps, Index taps,
                                              bool on_threads) const {
  constexpr Index kWorthThreads = 1 << 14;
  const auto repeats = [&](Index n) {
    return n > 0 && image_ == 0 &&
           steps_per_record_ == static_cast<double>(first_steps[n] - first_steps[n - 1]);
  };
  const Index records = std::ssize(first_steps);
  std::vector<double> all(records * taps);
#pragma omp parallel for schedule(dynamic, 8) if (on_threads && records * taps > kWorthThreads)
  for (Index n = 0; n < records; ++n) {
    for (Index tap = 0; tap < taps && !repeats(n); ++tap)
      all[n * taps + tap] = weight(first + n, first_steps[n] + tap);
  }
  for (Index n = 0; n < records; ++n) {
    if (repeats(n)) std::copy_n(&all[(n - 1) * taps], taps, &all[n * taps]);
  }
  return all;
}

}  // namespace undula
