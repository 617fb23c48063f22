#pragma once

#include <optional>

#include "io/models/held_array.hpp"
#include "solvers/setup/files.hpp"

namespace undula {

/// Reads the traces of SEG-Y or of an array, which takes the file's place if it is in memory. Returns none
/// for a table of text. Throws InputError.
std::optional<WaveformFile> read_wavelets(const Tabulated& waveform, const HeldArray* held);

}  // namespace undula
