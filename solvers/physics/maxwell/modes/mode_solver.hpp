#pragma once

#include "solvers/core/scenario/guide.hpp"
#include "solvers/physics/maxwell/modes/cross_section.hpp"
#include "solvers/physics/maxwell/modes/metric.hpp"

namespace undula::maxwell {

/// Up to `count` modes that travel along a cross-section, the highest index first. They solve the stepped
/// equations. Yee's differences of the fields across the section make a sparse matrix whose eigenvalues are
/// the squares of the wavenumbers (Zhu and Brown, Optics Express 10, 2002).
std::vector<Mode> modes_of(const CrossSection& section, double frequency, int count);

/// The same in other coordinates, for the modes whose index is nearest to one.
std::vector<Mode> modes_near(const CrossSection& section, const Metric& metric, double frequency,
                             double index, int count);

}  // namespace undula::maxwell
