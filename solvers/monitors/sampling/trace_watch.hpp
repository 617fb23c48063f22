#pragma once

#include "solvers/monitors/sampling/channel.hpp"

namespace undula {

/// Follows each trace of a probe's channel, to tell when it has fallen to some share of its own peak.
template <class Real>
class TraceWatch {
 public:
  TraceWatch(const Channel<Real>& channel, double share)
      : share_(share), peaks_(channel.sampler.count()), last_loud_(peaks_) {}

  /// Takes the next records of all the channel's points on this rank, which are `interval` seconds apart.
  void add(Backend& backend, const Records<Real>& records, double interval) {
    const std::vector<Real> values = records.download(backend);
    auto value = values.begin();
    for (const Index end = records_ + records.count; records_ < end; ++records_) {
      for (std::size_t point = 0; point < peaks_.size(); ++point) {
        const double size = std::abs(*value++);
        peaks_[point] = std::max(peaks_[point], size);
        if (size > share_ * peaks_[point]) last_loud_[point] = static_cast<double>(records_) * interval;
      }
    }
  }

  /// Takes this rank's traces into account.
  void add_to(TraceLevels& levels, double peak_of_grid) const {
    constexpr double kRounding = 1e-6;
    for (std::size_t point = 0; point < peaks_.size(); ++point) {
      const bool seen = peaks_[point] > kRounding * peak_of_grid;
      levels.faintest = std::min(levels.faintest, seen ? peaks_[point] / peak_of_grid : 0);
      if (seen) levels.last_loud = std::max(levels.last_loud, last_loud_[point]);
    }
  }

  void keep_state(Archive& archive, const std::string& name, const Channel<Real>& channel) {
    archive.common(name + "records", &records_);
    channel.keep(archive, name + "peaks", peaks_);
    channel.keep(archive, name + "last_loud", last_loud_);
  }

 private:
  double share_;
  std::vector<double> peaks_;
  std::vector<double> last_loud_;  ///< In seconds.
  Index records_ = 0;
};

}  // namespace undula
