#include "solvers/monitors/sampling/trace_path.hpp"

#include <algorithm>

namespace undula {
namespace {

/// The transpose of a path, for bundles of traces.
class Backwards {
 public:
  Backwards(const TracePath& path, Index records)
      : path_(path), warped_((records - 1) * path.samples_in_record + 1), samples_(warped_) {
    std::vector<WarpBlock> blocks;
    for (Index first = 0; path.warp && first < warped_; first = blocks.back().end)
      blocks.push_back(path.warp->block_holding(first));
    if (!blocks.empty()) samples_ = blocks.back().to;
    transforms_.resize(blocks.size());
#pragma omp parallel for schedule(dynamic)
    for (std::size_t n = 0; n < blocks.size(); ++n) transforms_[n].emplace(*path.warp, blocks[n]);
    if (!path.filter) return;
    taps_ = path.filter->most_steps_in_record();
    for (Index n = 0; n < samples_; ++n) first_steps_.push_back(path.filter->first_step_of(n));
    weights_ = path.filter->weights(0, first_steps_, taps_, true);
  }

  Index warped_samples() const { return warped_; }

  void operator()(const std::vector<double>& warped, std::span<double> steps) const {
    const std::vector<double> samples = path_.warp ? unwarped(warped) : warped;
    for (Index n = 0; n < samples_; ++n) {
      // A copy tells the compiler that the steps do not overlap it.
      std::array<double, kInBundle> sample;
      std::copy_n(&samples[n * kInBundle], kInBundle, sample.begin());
      const Index first = path_.filter ? first_steps_[n] : n * path_.steps_in_sample;
      for (Index step = std::max<Index>(first, 0); step < std::min(first + taps_, path_.last_step + 1);
           ++step) {
        const double weight = path_.filter ? weights_[n * taps_ + step - first] : 1;
        for (int k = 0; k < kInBundle; ++k) steps[step * kInBundle + k] += weight * sample[k];
      }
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
      const WarpBlock& block = transform->block();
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
  Index taps_ = 1;
  std::vector<Index> first_steps_;
  std::vector<double> weights_;  ///< By sample, then tap.
};

}  // namespace

void to_steps(const TracePath& path, Index records, Index traces,
              const std::function<double(Index, Index)>& value, std::span<std::vector<double>> bundles) {
  const Backwards backwards(path, records);
#pragma omp parallel for schedule(dynamic)
  for (Index first = 0; first < traces; first += kInBundle) {
    std::vector<double> warped(backwards.warped_samples() * kInBundle);
    for (Index record = 0; record < records; ++record) {
      for (Index k = 0; k < std::min<Index>(kInBundle, traces - first); ++k)
        warped[record * path.samples_in_record * kInBundle + k] = value(record, first + k);
    }
    std::vector<double>& bundle = bundles[first / kInBundle];
    bundle.assign((path.last_step + 2) * kInBundle, 0);
    backwards(warped, bundle);
  }
}

void TraceCotangents::to_steps(std::span<std::vector<double>> bundles) const {
  const std::vector<double> all = values->download();
  undula::to_steps(
      path, records, traces(),
      [&, width = in_record()](Index record, Index trace) { return all[record * width + points[trace]]; },
      bundles);
}

}  // namespace undula
