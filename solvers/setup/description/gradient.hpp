#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solvers/core/scenario/gradient_request.hpp"

namespace undula {

/// An array, or SEG-Y, that is shaped as a dataset of the results.
struct DataEntry {
  std::string path;
  std::optional<std::string> dataset;  ///< In an HDF5 file.
};

struct GradientEntry {
  std::vector<std::string> of;
  // Each has one entry for each of those.
  std::optional<std::vector<DataEntry>> observed;
  std::optional<std::vector<DataEntry>> weights;
  std::optional<std::vector<DataEntry>> cotangent;
  std::optional<Mute> mute;
  std::vector<std::string> by;
  bool illumination = false;
};

}  // namespace undula
