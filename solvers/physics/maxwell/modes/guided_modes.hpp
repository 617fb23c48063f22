#pragma once

#include <span>
#include <string>

#include "solvers/physics/maxwell/modes/open_line.hpp"

namespace undula::maxwell {

/// The highest index of any wave that could run along the open sides of a cross-section; 0 if it is closed.
double cladding_index(const CrossSection& section, double frequency);

/// Up to `count` modes, the highest index first. One whose index is under the cladding's is held only by the
/// rim, and is left out.
std::vector<Mode> guided_modes(const CrossSection& section, const std::optional<OpenLine>& open_line,
                               double frequency, int count);

/// The product of their electric fields over the lengths of those. Its magnitude is at most 1.
std::complex<double> likeness(const Mode& a, const Mode& b);

/// The share of the square of a mode's E that lies along the width of a guide along some axis. That is a
/// collapsed axis if the plane has one; otherwise y for a guide along x, and x for any other.
double te_fraction(const CrossSection& section, int axis, const Mode& mode);

/// As in "TE0": each counts the modes before it that have its polarization. Those of lines are "TEM0" and so
/// on.
std::vector<std::string> names_of(const CrossSection& section, int axis, std::span<const Mode> modes);

}  // namespace undula::maxwell
