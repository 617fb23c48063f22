#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include <unistd.h>

namespace undula::test {

/// A file with the given bytes, for the length of a test.
class ScratchFile {
 public:
  ScratchFile(const std::string& name, const std::string& bytes)
      : path(std::filesystem::temp_directory_path() / ("undula-" + std::to_string(getpid()) + "-" + name)) {
    std::ofstream(path, std::ios::binary) << bytes;
  }
  ~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  std::filesystem::path path;
};

}  // namespace undula::test
