#include "solvers/physics/maxwell/modes/open_line.hpp"

#include <algorithm>

#include "solvers/physics/maxwell/modes/line_figures.hpp"
#include "solvers/physics/maxwell/modes/mode_solver.hpp"

namespace undula::maxwell {
namespace {

enum Rim { kElectricRim, kMagneticRim };

/// The power that one mode's E and another's H carry.
std::complex<double> overlap(const CrossSection& section, const Mode& of_e, const Mode& of_h) {
  std::complex<double> sum = 0;
  for (Index j = 0; j < section.lines[1].nodes; ++j) {
    for (Index i = 0; i < section.lines[0].nodes; ++i) {
      const Index place = section.place_of(i, j);
      for (const int pair : {0, 1}) {
        sum += of_e.electric[pair][place] * of_h.magnetic[pair][place] *
               section.lines[0].widths[pair == 0 ? kBetweenNodes : kOnNode][i] *
               section.lines[1].widths[pair == 1 ? kBetweenNodes : kOnNode][j];
      }
    }
  }
  return sum * std::cos(of_e.half_cell_phase) / 2.0;
}

/// Lines in air all have one index, and so need not come out orthogonal.
std::vector<Mode> orthogonal_modes_of(const CrossSection& section, double frequency, int count) {
  std::vector<Mode> modes;
  for (Mode& found : modes_of(section, frequency, count)) {
    for (const Mode& earlier : modes) found.add_fields(-overlap(section, found, earlier), earlier);
    modes.emplace_back().add_figures(1, found);
    modes.back().add_fields(1.0 / std::sqrt(overlap(section, found, found)), found);
  }
  return modes;
}

/// The sum of some modes with the other rim that is most like one, of one watt. None if they are unlike it.
std::optional<Mode> counterpart(const CrossSection& section, const Mode& mode, Rim rim,
                                std::span<const Mode> others) {
  constexpr double kLeastShare = 0.5;
  std::vector<std::complex<double>> weights;
  std::complex<double> share = 0;
  for (const Mode& other : others) {
    weights.push_back(rim == kElectricRim ? overlap(section, mode, other) : overlap(section, other, mode));
    share += weights.back() * weights.back();
  }
  if (std::abs(share) < kLeastShare) return std::nullopt;
  Mode sum;
  for (std::size_t n = 0; n < others.size(); ++n) {
    sum.add_fields(weights[n] / std::sqrt(share), others[n]);
    sum.add_figures((weights[n] * weights[n] / share).real(), others[n]);
  }
  return sum;
}

Mode joined(const CrossSection& section, const std::array<Mode, 2>& by_rim) {
  Mode parts;
  for (const Mode& mode : by_rim) parts.add_figures(0.5, mode);
  parts.electric = by_rim[kElectricRim].electric;
  parts.magnetic = by_rim[kMagneticRim].magnetic;
  Mode mode;
  mode.add_figures(1, parts);
  mode.add_fields(1.0 / std::sqrt(overlap(section, parts, parts)), parts);
  return mode;
}

}  // namespace

OpenLine::OpenLine(const CrossSection& section) : sections_{section, section} {
  for (CrossSection::Line& line : sections_[kMagneticRim].lines) {
    for (const Side side : {kLow, kHigh})
      line.magnetic_wall[side] = line.magnetic_wall[side] || line.open[side];
  }
  for (const Rim rim : {kElectricRim, kMagneticRim}) lines_[rim] = conductors_in(sections_[rim]) - 1;
}

std::optional<OpenLine> OpenLine::across(const CrossSection& section) {
  if (!section.is_open()) return std::nullopt;
  OpenLine line(section);
  return line.lines() > 0 ? std::optional(std::move(line)) : std::nullopt;
}

int lines_in(const CrossSection& section) {
  if (!section.is_open()) return conductors_in(section) - 1;
  const std::optional<OpenLine> line = OpenLine::across(section);
  return line ? line->lines() : 0;
}

std::vector<Mode> OpenLine::modes(double frequency, int count) const {
  // Each rim adds lines of its own: one is a conductor, and the other parts the grounds that it touches.
  const Rim leading = lines_[kMagneticRim] < lines_[kElectricRim] ? kMagneticRim : kElectricRim;
  const Rim other = leading == kElectricRim ? kMagneticRim : kElectricRim;
  const std::vector<Mode> others =
      orthogonal_modes_of(sections_[other], frequency, std::max(count, lines()) + lines_[other] - lines());
  std::vector<Mode> modes;
  for (Mode& mode : orthogonal_modes_of(sections_[leading], frequency, count)) {
    std::optional<Mode> twin = counterpart(sections_[leading], mode, leading, others);
    add_line_figures(sections_[leading], frequency, mode);
    if (twin) {
      add_line_figures(sections_[other], frequency, *twin);
      modes.push_back(joined(sections_[leading],
                             leading == kElectricRim ? std::array{mode, *twin} : std::array{*twin, mode}));
    } else if (leading == kElectricRim) {
      modes.push_back(mode);
    }
  }
  return modes;
}

}  // namespace undula::maxwell
