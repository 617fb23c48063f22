#pragma once

#include "io/hdf5/results_index.hpp"
#include "io/results_folder.hpp"

namespace undula {

/// Copies the probes that ask for it from a closed results.h5 to SEG-Y, a file for each field. Of a
/// survey it takes the shots that were finished. One rank calls this.
void export_gathers(const ResultsIndex& index, const ResultsFolder& folder);

}  // namespace undula
