#include "io/results_folder.hpp"

#include <cerrno>
#include <cstring>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "solvers/core/errors.hpp"
#include "solvers/core/vector.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

template <class Wanted>
void append_files(const fs::path& folder, Wanted&& wanted, std::vector<fs::path>& files) {
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (wanted(entry.path())) files.push_back(entry.path());
  }
}

/// The index comes first, so that removing them in turn never leaves one without its parts.
std::vector<fs::path> earlier_results(const ResultsFolder& folder) {
  std::vector<fs::path> files;
  for (const fs::path& file : {folder.index(), folder.summary(), folder.resolved_config()}) {
    std::error_code absent;
    if (fs::exists(file, absent)) files.push_back(file);
  }
  const auto is_part = [](const fs::path& file) {
    return file.extension() == ".h5" &&
           file.stem().string().find_first_not_of("0123456789") == std::string::npos;
  };
  append_files(folder.path() / "parts", is_part, files);
  if (files.empty()) return files;
  append_files(
      folder.path() / "report", [](const fs::path& file) { return file.extension() == ".png"; }, files);
  append_files(
      folder.gathers(), [](const fs::path& file) { return file.extension() == ".sgy"; }, files);
  return files;
}

}  // namespace

ResultsFolder::~ResultsFolder() {
  if (lock_ >= 0) close(lock_);
}

std::string ResultsFolder::part_name(std::size_t number) { return fmt::format("parts/{:06}.h5", number); }

fs::path ResultsFolder::nearest_existing() const {
  fs::path nearest = fs::absolute(path_);
  for (std::error_code absent; !fs::exists(nearest, absent) && nearest.has_relative_path();)
    nearest = nearest.parent_path();
  return nearest;
}

void ResultsFolder::check(bool overwrite) const {
  const fs::path nearest = nearest_existing();
  if (!fs::is_directory(nearest)) {
    throw InputError(fmt::format("{}: {} is a file, not a folder; choose another folder with -o",
                                 path_.string(), nearest.string()));
  }
  if (access(nearest.c_str(), W_OK | X_OK) != 0) {
    throw InputError(fmt::format("{}: cannot write in {}: {}; choose another folder with -o", path_.string(),
                                 nearest.string(), std::strerror(errno)));
  }
  if (!overwrite && !earlier_results(*this).empty()) {
    throw InputError(fmt::format(
        "{}: holds earlier results; choose another folder with -o, or replace them with --overwrite",
        path_.string()));
  }
}

void ResultsFolder::claim(bool overwrite) {
  std::error_code error;
  fs::create_directories(path_ / "parts", error);
  if (error)
    throw InputError(fmt::format("{}: cannot be made: {}; choose another folder with -o", path_.string(),
                                 error.message()));
  // Where the file system has no locks, the run goes ahead without one.
  lock_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (lock_ >= 0 && flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format(
        "{}: another run is writing here; wait for it, or choose another folder with -o", path_.string()));
  }
  check(overwrite);
  for (const fs::path& file : earlier_results(*this)) fs::remove(file);
}

double ResultsFolder::free_bytes() const {
  std::error_code unknown;
  const fs::space_info space = fs::space(nearest_existing(), unknown);
  return unknown ? kInfinity : static_cast<double>(space.available);
}

}  // namespace undula
