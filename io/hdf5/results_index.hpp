#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "solvers/monitors/sink.hpp"

namespace undula {

/// Raised when a reader of the previous version would misread the results.
inline constexpr int kResultsFormatVersion = 1;

/// All that results.h5 says. The values themselves stay in the part files.
struct ResultsIndex {
  struct Part {
    std::string path;                         ///< Relative to results.h5.
    std::vector<std::vector<Index>> records;  ///< By series, then variable.
  };

  std::string physics;
  std::string config;
  double time_step = 0;
  std::vector<Series> series;
  std::vector<Part> parts;

  /// Replaces the file in one step. Only one rank calls this.
  void write(const std::filesystem::path& path, const std::string& status) const;
};

}  // namespace undula
