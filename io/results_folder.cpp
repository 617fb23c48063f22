#include "io/results_folder.hpp"

#include <cerrno>
#include <cstring>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "io/checkpoint/checkpoint_store.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/vector.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

bool is_number(const std::string& name) {
  return name.size() < 16 && name.find_first_not_of("0123456789") == std::string::npos;
}

template <class Wanted>
void append_files(const fs::path& folder, Wanted&& wanted, std::vector<fs::path>& files) {
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (wanted(entry.path())) files.push_back(entry.path());
  }
}

void append_if_there(const fs::path& file, std::vector<fs::path>& files) {
  std::error_code absent;
  if (fs::exists(file, absent)) files.push_back(file);
}

std::vector<fs::path> parts_in(const ResultsFolder& folder) {
  std::vector<fs::path> files;
  append_files(
      folder.path() / "parts",
      [](const fs::path& file) { return file.extension() == ".h5" && is_number(file.stem()); }, files);
  return files;
}

/// The index comes first, so that removing them in turn never leaves one without its parts.
std::vector<fs::path> earlier_results(const ResultsFolder& folder) {
  std::vector<fs::path> files;
  for (const fs::path& file : {folder.index(), folder.summary(), folder.resolved_config()})
    append_if_there(file, files);
  for (const fs::path& file : parts_in(folder)) files.push_back(file);
  return files;
}

}  // namespace

ResultsFolder::~ResultsFolder() {
  if (lock_ >= 0) close(lock_);
}

std::string ResultsFolder::part_name(std::size_t number) { return fmt::format("parts/{:06}.h5", number); }

std::size_t ResultsFolder::unused_part_number() const {
  std::size_t number = 0;
  for (const fs::path& file : parts_in(*this))
    number = std::max<std::size_t>(number, std::stoull(file.stem()) + 1);
  return number;
}

void ResultsFolder::remove_parts_except(const std::set<std::string>& names) const {
  for (const fs::path& file : parts_in(*this)) {
    if (!names.contains("parts/" + file.filename().string())) fs::remove(file);
  }
}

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
  const bool resumable = !list_checkpoints(checkpoints()).empty();
  if (!overwrite && (resumable || !earlier_results(*this).empty())) {
    throw InputError(fmt::format(
        "{}: holds earlier results; choose another folder with -o, {}or replace them with --overwrite",
        path_.string(), resumable ? "go on with --resume, " : ""));
  }
}

void ResultsFolder::lock() {
  if (lock_ >= 0) return;
  // NFS locks only a file that is open for writing. Where there are no locks, the run goes ahead without.
  lock_ = open((path_ / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) lock_ = open((path_ / ".lock").c_str(), O_RDONLY | O_CLOEXEC);  // another user's
  if (lock_ >= 0 && flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format(
        "{}: another run is writing here; wait for it, or choose another folder with -o", path_.string()));
  }
}

void ResultsFolder::claim() {
  std::error_code error;
  fs::create_directories(path_ / "parts", error);
  if (error)
    throw InputError(fmt::format("{}: cannot be made: {}; choose another folder with -o", path_.string(),
                                 error.message()));
  lock();
}

void ResultsFolder::clear() const {
  keep_checkpoints(checkpoints(), {});
  const std::vector<fs::path> files = earlier_results(*this);
  if (!files.empty()) remove_products();
  for (const fs::path& file : files) fs::remove(file);
  if (files.empty()) return;
  fs::remove(stop_file());
  // ParaView may have made its folder already, and would not do so again.
  std::vector<fs::path> made;
  for (const fs::path& folder : {insitu(), sidecars()})
    append_files(
        folder, [](const fs::path&) { return true; }, made);
  for (const fs::path& file : made) fs::remove_all(file);
}

void ResultsFolder::remove_products() const {
  std::vector<fs::path> files;
  append_if_there(summary(), files);
  append_files(
      path_ / "report",
      [](const fs::path& file) {
        return file.extension() == ".png" || file.extension() == ".gif" || file.filename() == "index.html";
      },
      files);
  append_files(
      gathers(), [](const fs::path& file) { return file.extension() == ".sgy"; }, files);
  const auto is_network = [](const fs::path& file) {
    const std::string ending = file.extension();
    return ending.starts_with(".s") && ending.ends_with('p') &&
           ending.find_first_not_of("0123456789", 2) + 1 == ending.size();
  };
  append_files(touchstone(), is_network, files);
  for (const fs::path& file : files) fs::remove(file);
  for (const fs::path& folder : {path_ / "report", gathers(), touchstone()})
    rmdir(folder.c_str());  // if empty
}

double ResultsFolder::free_bytes() const {
  std::error_code unknown;
  const fs::space_info space = fs::space(nearest_existing(), unknown);
  return unknown ? kInfinity : static_cast<double>(space.available);
}

}  // namespace undula
