#pragma once

#include <filesystem>

#include "io/segy/segy_file.hpp"

namespace undula {

/// Copies the traces, geometry and text of a SEG-Y or SU file to HDF5. `out` appears only once it is whole.
void convert_segy(const std::filesystem::path& in, const std::filesystem::path& out,
                  const SegyOptions& options, bool overwrite);

}  // namespace undula
