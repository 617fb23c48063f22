#pragma once

#include "solvers/physics/maxwell/modes/cross_section.hpp"
#include "solvers/physics/maxwell/modes/metric.hpp"

namespace undula::maxwell {

/// A mode, with the cross-section and the coordinates that it was found in.
struct ModeInSection {
  CrossSection section;
  Metric metric;
  std::array<Index, 2>
      origin{};  ///< Where the first node of the section that was asked for lies in this one.
  Mode mode;
};

struct Bend {
  int line = 0;       ///< Along which the radius runs.
  double radius = 0;  ///< At the middle of the line; negative if the centre lies beyond its high end.
};

/// What becomes of a straight guide's mode in a bend, if it is still held there. Cylindrical coordinates make
/// that exact. The open sides get absorbing layers, so its loss includes what it radiates.
std::optional<ModeInSection> bent_mode(const CrossSection& section, const Bend& bend, double frequency,
                                       const Mode& straight);

}  // namespace undula::maxwell
