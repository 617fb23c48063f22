#pragma once

#include "solvers/core/portable.hpp"
#include "solvers/core/vector.hpp"

namespace undula {

/// Where a coordinate lies among the samples of a model along one axis.
struct SamplePlace {
  Index offset = 0;  ///< Of the sample below.
  Index next = 0;    ///< From there to the one above; zero on a sample.
  double along = 0;
};

/// Trilinear. `sample(offset)` gives one.
template <class Sample>
UNDULA_INLINE double interpolate(const std::array<SamplePlace, 3>& places, const Sample& sample) {
  const Index offset = places[0].offset + places[1].offset + places[2].offset;
  const auto mix = [](double low, double high, double share)
                       UNDULA_LAMBDA { return low + share * (high - low); };
  const auto row = [&](Index first) UNDULA_LAMBDA {
    return mix(sample(first), sample(first + places[0].next), places[0].along);
  };
  const auto plane = [&](Index first) UNDULA_LAMBDA {
    return mix(row(first), row(first + places[1].next), places[1].along);
  };
  return mix(plane(offset), plane(offset + places[2].next), places[2].along);
}

}  // namespace undula
