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
  /// Of a single run, it holds some records of each variable; of a survey, whole shots.
  struct Part {
    std::string path;                         ///< Relative to results.h5.
    std::vector<std::vector<Index>> records;  ///< By series, then variable.
    std::vector<Index> shots;
  };

  const Scenario& scenario;
  std::string physics;
  std::string config;
  std::vector<Series> series{};  ///< One for each of the scenario's monitors.
  std::vector<Part> parts{};
  Index shots = 0;  ///< Finished.

  bool is_survey() const { return !scenario.shots.empty(); }
  /// The name of a variable's dataset in a part.
  std::string name_in_part(std::size_t id, std::size_t variable, Index shot) const;

  /// Replaces the file in one step. Only one rank calls this.
  void write(const std::filesystem::path& path, const std::string& status) const;
};

}  // namespace undula
