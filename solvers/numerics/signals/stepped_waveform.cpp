#include "solvers/numerics/signals/stepped_waveform.hpp"

#include "solvers/numerics/signals/signal.hpp"

namespace undula {

std::pair<WarpBlock, std::vector<double>> SourceWarp::warp(const Waveform& waveform, double delay,
                                                           Index step) {
  if (step < block_.first || step >= block_.end) {
    block_ = warp_.block_holding(step);
    transform_.reset();
  }
  const auto time_of = [&](Index sample) {
    return (static_cast<double>(sample) + lag_) * time_step_ - delay;
  };
  // The tails that a span leaves out are gone by twice its length.
  const auto [begins, ends] = span_of(waveform);
  if (time_of(block_.to) < begins - (ends - begins) || time_of(block_.from) > ends + (ends - begins))
    return {block_, {}};
  std::vector<double> samples;
  samples.reserve(block_.to - block_.from);
  for (Index sample = block_.from; sample < block_.to; ++sample)
    samples.push_back(value_at(waveform, time_of(sample)));
  if (!transform_) transform_.emplace(warp_, block_);
  return {block_, (*transform_)(samples)};
}

void SourceWarp::pull_back(const std::vector<std::vector<double>*>& signals) const {
  const Index steps = std::ssize(*signals.front());
  std::vector<TimeWarp::Transform> transforms;
  for (Index first = 0; first < steps; first = transforms.back().block().end)
    transforms.emplace_back(warp_, warp_.block_holding(first));
#pragma omp parallel for schedule(dynamic)
  for (Index first = 0; first < std::ssize(signals); first += kInBundle) {
    const Index width = std::min<Index>(kInBundle, std::ssize(signals) - first);
    std::vector unwarped(width, std::vector<double>(transforms.back().block().to));
    for (const TimeWarp::Transform& transform : transforms) {
      const WarpBlock& block = transform.block();
      std::vector<double> bundle((std::min(block.end, steps) - block.first) * kInBundle);
      for (Index n = 0; n < std::ssize(bundle); ++n)
        bundle[n] =
            n % kInBundle < width ? (*signals[first + n % kInBundle])[block.first + n / kInBundle] : 0;
      bundle = transform.transposed(bundle);
      for (Index n = 0; n < std::ssize(bundle); ++n) {
        if (n % kInBundle < width) unwarped[n % kInBundle][block.from + n / kInBundle] += bundle[n];
      }
    }
    for (Index n = 0; n < width; ++n) *signals[first + n] = std::move(unwarped[n]);
  }
}

double SteppedWaveform::at(Index step) {
  if (step < block_.first || step >= block_.end)
    std::tie(block_, values_) = warp_->warp(*waveform_, delay_, step);
  return values_.empty() ? 0 : values_[step - block_.first];
}

}  // namespace undula
