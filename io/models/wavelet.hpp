#pragma once

#include "io/models/held_array.hpp"
#include "solvers/core/scenario/waveform.hpp"

namespace undula {

/// Fills in the times and the values of a waveform from an array or from SEG-Y. Returns false if its file is
/// a table of text instead. `held` is the array, if it is in memory. Mistakes are thrown as InputError.
bool read_wavelet(Tabulated& waveform, const HeldArray* held);

}  // namespace undula
