#pragma once

#include "solvers/core/scenario/scenario.hpp"

namespace undula {

struct WavelengthInCells {
  double wavelength = 0;
  double cells = 0;  ///< In it.
};

/// Each order then lags by about as much as the second does at 10.
inline double fewest_cells_in_wavelength(int order) { return std::array{10.0, 4.5, 3.6, 3.2}[order / 2 - 1]; }

/// At the top of the sources' band, in the material that has the fewest cells a wavelength where it lies.
WavelengthInCells worst_sampled_wavelength(const Scenario& scenario);

/// The top of what the cells carry in the nonlinear materials, as far as a few mechanisms can follow a loss.
/// It is no lower than the top of the sources' band.
double highest_harmonic(const Scenario& scenario);

/// How long the slowest of the job's waves could take from one corner of the grid to the other.
double crossing_time(const Scenario& scenario);

}  // namespace undula
