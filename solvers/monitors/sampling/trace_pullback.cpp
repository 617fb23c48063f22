#include "solvers/monitors/sampling/trace_pullback.hpp"

#include <algorithm>

namespace undula {
namespace {

/// The transpose of a path, for bundles of traces.
class Backwards {
 public:
  Backwards(const TracePath& path, Index records)
      : path_(path), warped_((records - 1) * path.samples_in_record + 1), samples_(warped_) {
    std::vector<TimeWarp::Block> blocks;
    for (Index first = 0; path.warp && first < warped_; first = blocks.back().end)
      blocks.push_back(path.warp->block_holding(first));
    if (!blocks.empty()) samples_ = blocks.back().to;
    transforms_.resize(blocks.size());
    taps_ = path.filter ? path.filter->most_steps_in_record() : 0;
    weights_.resize(samples_ * taps_);
#pragma omp parallel
    {
#pragma omp for schedule(dynamic) nowait
      for (std::size_t n = 0; n < blocks.size(); ++n) transforms_[n].emplace(*path.warp, blocks[n]);
#pragma omp for schedule(static)
      for (Index n = 0; n < samples_ * taps_; ++n)
        weights_[n] = path.filter->weight(n / taps_, path.filter->first_step_of(n / taps_) + n % taps_);
    }
  }

  Index warped_samples() const { return warped_; }

  void operator()(const std::vector<double>& warped, std::span<double> steps) const {
    const std::vector<double> samples = path_.warp ? unwarped(warped) : warped;
    const auto add = [&](Index step, double weight, Index sample) {
      if (step < 0 || step > path_.last_step) return;
      for (int k = 0; k < kInBundle; ++k)
        steps[step * kInBundle + k] += weight * samples[sample * kInBundle + k];
    };
    for (Index n = 0; n < samples_; ++n) {
      if (!path_.filter) add(n * path_.steps_in_sample, 1, n);
      const Index first = path_.filter ? path_.filter->first_step_of(n) : 0;
      for (Index tap = 0; tap < taps_; ++tap) add(first + tap, weights_[n * taps_ + tap], n);
    }
    for (Index n = std::ssize(steps) - 1; n >= 0 && path_.of_means; --n)
      steps[n] = (steps[n] + (n >= kInBundle ? steps[n - kInBundle] : 0)) / 2;
    if (path_.time_step == 0) return;
    // What an integral gains in a step counts in all later ones.
    for (Index n = std::ssize(steps) - 1; n >= 0; --n)
      steps[n] = path_.time_step * steps[n] + (n + kInBundle < std::ssize(steps) ? steps[n + kInBundle] : 0);
  }

 private:
  std::vector<double> unwarped(std::span<const double> warped) const {
    std::vector<double> samples(samples_ * kInBundle);
    for (const std::optional<TimeWarp::Transform>& transform : transforms_) {
      const TimeWarp::Block& block = transform->block();
      const std::vector<double> some = transform->transposed(
          warped.subspan(block.first * kInBundle, (std::min(block.end, warped_) - block.first) * kInBundle));
      for (Index n = 0; n < std::ssize(some); ++n) samples[block.from * kInBundle + n] += some[n];
    }
    return samples;
  }

  const TracePath& path_;
  Index warped_;
  Index samples_;
  std::vector<std::optional<TimeWarp::Transform>> transforms_;
  Index taps_ = 0;
  std::vector<double> weights_;  ///< By sample, then tap.
};

}  // namespace

void pull_back_traces(const TracePath& path, const MonitoredField& field, std::span<const Vec3> positions,
                      std::span<const double> cotangent, Pullback& pullback) {
  const Index points = std::ssize(positions);
  const Index records = std::ssize(cotangent) / points;
  const Index terms = std::ssize(field.terms);
  std::vector<Pullback::Reads> reads(points * terms);
#pragma omp parallel for schedule(static) if (points > 64)
  for (Index n = 0; n < points * terms; ++n)
    reads[n] = pullback.reads_at(field.terms[n % terms].field, positions[n / terms],
                                 field.terms[n % terms].slope_axis);
  std::vector<Index> near;
  for (Index n = 0; n < points; ++n) {
    if (!std::ranges::all_of(std::span(reads).subspan(n * terms, terms), &Pullback::Reads::empty))
      near.push_back(n);
  }
  const Index first = pullback.add_signals(std::ssize(near), path.last_step + 2);
  for (Index n = 0; n < std::ssize(near); ++n) {
    for (Index term = 0; term < terms; ++term)
      pullback.add_terms(field.terms[term].field, reads[near[n] * terms + term], field.terms[term].weight,
                         first + n);
  }
  const Backwards backwards(path, records);
#pragma omp parallel for schedule(dynamic)
  for (Index n = 0; n < std::ssize(near); n += kInBundle) {
    std::vector<double> warped(backwards.warped_samples() * kInBundle);
    for (Index record = 0; record < records; ++record) {
      for (Index k = 0; k < std::min<Index>(kInBundle, std::ssize(near) - n); ++k)
        warped[record * path.samples_in_record * kInBundle + k] = cotangent[record * points + near[n + k]];
    }
    backwards(warped, pullback.bundles[(first + n) / kInBundle]);
  }
}

}  // namespace undula
