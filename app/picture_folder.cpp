#include "app/picture_folder.hpp"

#include <fmt/format.h>

#include "job/folder/earlier_files.hpp"
#include "solvers/core/errors.hpp"

namespace undula {

WrittenFiles open_picture_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw InputError(fmt::format("{}: cannot be made: {}; choose another folder with -o", folder.string(),
                                 error.message()));
  WrittenFiles written(folder, "run");
  record_earlier_files(folder, written);
  return written;
}

}  // namespace undula
