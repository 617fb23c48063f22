#pragma once

#include <filesystem>

#include "io/written_files.hpp"

namespace undula {

/// Makes the folder that `-o` names for a command that only draws, and gives the record of its files.
WrittenFiles open_picture_folder(const std::filesystem::path& folder);

}  // namespace undula
