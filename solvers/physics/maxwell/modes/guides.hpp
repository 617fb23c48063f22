#pragma once

#include "solvers/core/reuse.hpp"
#include "solvers/core/scenario/scenario.hpp"

namespace undula::maxwell {

/// Finds the first `count` guided modes of a plane of nodes at some frequencies. They are numbered by falling
/// index in the middle of the band, and followed from there by their shape. Throws InputError if there are
/// too few. The scenario's grid must not have been folded. Equal cross-sections are solved once.
Guide solve_guide(const Scenario& scenario, int axis, const Box& nodes, const BandSamples& band, int count,
                  Reuse& reuse);

/// The same with blank modes, which takes next to no time.
Guide unsolved_guide(const Scenario& scenario, int axis, const Box& nodes, const BandSamples& band,
                     int count);

/// The number of the mode that has a name such as "TE0" at a frequency. Throws InputError if none has.
int number_of_mode(const Scenario& scenario, int axis, const Box& nodes, double frequency,
                   const std::string& name, Reuse& reuse);

/// The most that any of its modes has left where the rim cuts it off, as a share of its peak.
double field_at_rim(const Scenario& scenario, const Guide& guide);

/// One of its modes at any frequency of its band.
Mode mode_at(const Guide& guide, int number, double frequency);

/// The same without its fields.
Mode figures_at(const Guide& guide, int number, double frequency);

/// Its phase and its loss in a metre: the real and the imaginary part.
std::complex<double> propagation_constant(const Grid& whole, const Guide& guide, const Mode& mode);

}  // namespace undula::maxwell
