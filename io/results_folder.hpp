#pragma once

#include <filesystem>
#include <string>

namespace undula {

/// The folder that a run writes to. Only one rank checks and claims it.
class ResultsFolder {
 public:
  explicit ResultsFolder(std::filesystem::path path) : path_(std::move(path)) {}
  ~ResultsFolder();
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path index() const { return path_ / "results.h5"; }
  std::filesystem::path summary() const { return path_ / "summary.json"; }
  std::filesystem::path resolved_config() const { return path_ / "resolved.yaml"; }
  std::filesystem::path gathers() const { return path_ / "gathers"; }
  static std::string part_name(std::size_t number);

  /// Throws InputError if the folder cannot be written, or holds results that must be kept.
  void check(bool overwrite) const;

  /// Makes the folder, keeps other runs out of it, and removes earlier results; nothing else in it.
  void claim(bool overwrite);

  /// The room on its disk, in bytes.
  double free_bytes() const;

 private:
  std::filesystem::path nearest_existing() const;

  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace undula
