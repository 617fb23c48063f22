#pragma once

#include "solvers/core/scenario/guide.hpp"
#include "solvers/physics/maxwell/modes/cross_section.hpp"

namespace undula::maxwell {

/// A transmission line whose fields go on beyond the rim of its cross-section.
///
/// With an electric wall there, some of its current would return on the rim, and a source of that mode would
/// pile up charge where that current ends. A magnetic wall does the same with magnetic charge. Either swamps
/// the wave at low frequencies. So E is taken with the first wall and H with the second: that launches no
/// charge, measures a true voltage and current, and has an impedance between the two, as the open line has.
class OpenLine {
 public:
  /// None if it is closed, or has too few conductors.
  static std::optional<OpenLine> across(const CrossSection& section);

  /// How many of its modes are quasi-TEM.
  int lines() const { return std::min(lines_[0], lines_[1]); }
  /// With their figures; see add_line_figures().
  std::vector<Mode> modes(double frequency, int count) const;

 private:
  std::array<CrossSection, 2> sections_;  ///< With an electric rim, and with a magnetic one.
  std::array<int, 2> lines_{};

  explicit OpenLine(const CrossSection& section);
};

/// How many modes of any cross-section are quasi-TEM. An open rim is no conductor of a line.
int lines_in(const CrossSection& section);

}  // namespace undula::maxwell
