#include "io/formats/durable_file.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "solvers/core/errors.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

std::runtime_error write_error(const fs::path& path, const char* why = std::strerror(errno)) {
  return std::runtime_error(fmt::format("cannot write {}: {}", path.string(), why));
}

bool sync_to_disk(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY);
  if (file < 0) return false;
  const bool synced = fsync(file) == 0 || errno == EINVAL;
  close(file);
  return synced;
}

}  // namespace

void make_durable(const fs::path& path) {
  if (!sync_to_disk(path)) throw write_error(path);
  sync_to_disk(fs::absolute(path).parent_path());  // some file systems cannot, and need not
}

void publish(const fs::path& temporary, const fs::path& final) {
  if (!sync_to_disk(temporary) || rename(temporary.c_str(), final.c_str()) != 0) throw write_error(final);
  make_durable(final);
}

void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write,
                  std::string_view ending) {
  const fs::path temporary = path.string().append(ending);
  std::error_code ignored;
  try {
    write(temporary);
  } catch (const InputError&) {
    fs::remove(temporary, ignored);
    throw;
  } catch (const std::runtime_error& error) {
    fs::remove(temporary, ignored);
    throw write_error(path, error.what());
  }
  publish(temporary, path);
}

}  // namespace undula
