#pragma once

#include <filesystem>

#include "solvers/core/scenario.hpp"

namespace undula {

/// Writes the materials on three planes through the middle of the grid, and where the sources and
/// probes are, for the Python package to draw.
void write_model_preview(const Scenario& scenario, const std::string& physics,
                         const std::filesystem::path& path);

}  // namespace undula
