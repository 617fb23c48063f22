#pragma once

#include <string>
#include <vector>

#include "solvers/core/vector.hpp"

namespace undula {

/// The channels of a fibre or of a receiving transducer. Each is a weighted sum of fields at a probe's
/// points.
struct Gauges {
  struct Term {
    Index channel = 0;
    Index point = 0;
    double weight = 0;
  };

  std::string name;  ///< Of the dataset.
  std::string unit;
  std::vector<Vec3> centres;
  std::vector<double> distances;         ///< Of those along a fibre.
  std::vector<std::vector<Term>> terms;  ///< By the probe's field.
};

}  // namespace undula
