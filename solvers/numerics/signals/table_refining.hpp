#pragma once

#include "solvers/core/scenario/waveform.hpp"

namespace undula {

/// If a table is evenly spaced and holds its whole band, adds the samples between its own that straight lines
/// need to follow that band-limited signal. One with steps or corners stays as it is, since those would ring.
void refine_if_band_limited(Tabulated& table);

/// Turns the derivatives by a table's values into those by the ones that it had before that.
std::vector<double> slopes_before_refining(const Tabulated& table, const std::vector<double>& slopes);

}  // namespace undula
