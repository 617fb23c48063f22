#pragma once

#include <filesystem>
#include <string>

namespace undula {

/// Runs `python -m undula COMMAND FOLDER` with the first interpreter that has what the package
/// needs, and returns its exit status. Throws std::runtime_error if there is none.
int run_python(const std::string& command, const std::filesystem::path& folder);

}  // namespace undula
