#pragma once

#include <filesystem>
#include <span>

#include "solvers/core/scenario/mode_table.hpp"

namespace undula {

/// Replaces a file with one that has a group for each plane. Its fields are NaN where a mode is not guided.
void write_mode_file(const std::filesystem::path& path, std::span<const ModeTable> tables);

}  // namespace undula
