#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "solvers/core/errors.hpp"
#include "solvers/core/vector.hpp"

namespace undula {

/// "path: what".
InputError file_error(const std::filesystem::path& path, std::string_view what);

/// A file that is read at any offset. Every failure is thrown as InputError.
class BinaryFile {
 public:
  explicit BinaryFile(std::filesystem::path path);
  ~BinaryFile();
  BinaryFile(BinaryFile&& other) noexcept;
  BinaryFile& operator=(BinaryFile&&) = delete;

  const std::filesystem::path& path() const { return path_; }
  Index size() const { return size_; }

  void read(Index offset, std::span<char> bytes) const;
  std::string read(Index offset, Index count) const;
  /// The CRC-32 of all of it.
  std::uint32_t checksum() const;

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  Index size_ = 0;
};

}  // namespace undula
