#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace undula {

/// Waits until a closed file and its name are on the disk.
void make_durable(const std::filesystem::path& path);

/// Makes a closed file durable, then gives it its final name in one step.
void publish(const std::filesystem::path& temporary, const std::filesystem::path& final);

/// Replaces a file in one step, so that a kill leaves either the old or the new. `write` is given a name
/// beside it, with that `ending`. If it throws, that file is removed, and the error names `path`.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path& temporary)>& write,
                  std::string_view ending = ".tmp");

}  // namespace undula
