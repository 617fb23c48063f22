#pragma once

#include <memory>
#include <string>
#include <vector>

#include "solvers/core/vector.hpp"

namespace undula {

class DeviceArray;

/// An objective, and its derivatives by some keys of a config.
struct Gradient {
  /// A derivative is named for its key, and shaped as that key's value is.
  struct Dataset {
    std::string name;
    std::vector<Index> shape;
    std::string axes;  ///< Of a model, as its letters; empty for numbers.
    std::vector<double> values;
    /// Instead of those, for a model that lies there itself, if the run has one rank and no folder. It has
    /// the model's precision.
    std::shared_ptr<DeviceArray> on_device{};

    /// The name of one of its dimensions, as in "materials.rock.vp:z".
    std::string dimension(std::size_t n) const {
      return name + ":" + (axes.empty() ? std::to_string(n) : axes.substr(n, 1));
    }
  };

  double objective = 0;
  std::vector<Dataset> datasets;  ///< One for each key, and then those that help to judge them.
};

}  // namespace undula
