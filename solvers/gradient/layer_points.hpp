#pragma once

#include "solvers/backends/tasks/correlating.hpp"
#include "solvers/gradient/correlation.hpp"

namespace undula {

/// The points of a box that lie in absorbing layers, and the layers' filters there.
template <class Real>
class LayerPoints {
 public:
  LayerPoints(const CorrelationSetting& setting, const Box& points);

  /// Their numbers; see NumberedBox.
  const Buffer<unsigned>& list() const { return list_; }
  /// See StretchField::filters.
  std::array<const StretchFilter<Real>*, 3> filters_of(int channel) const {
    return {filters_[channel][0].data(), filters_[channel][1].data(), filters_[channel][2].data()};
  }

 private:
  Buffer<unsigned> list_;
  std::vector<std::array<Buffer<StretchFilter<Real>>, 3>> filters_;
};

}  // namespace undula
