#include "solvers/physics/maxwell/modes/bend.hpp"

#include <numeric>

#include "solvers/core/constants.hpp"
#include "solvers/physics/maxwell/modes/guided_modes.hpp"
#include "solvers/physics/maxwell/modes/line_figures.hpp"
#include "solvers/physics/maxwell/modes/mode_solver.hpp"

namespace undula::maxwell {
namespace {

constexpr Index kCellsInLayer = 20;

/// The stretch of a line whose ends may have layers, each of which adds some complex length.
Metric::Factors stretch_of(const CrossSection::Line& line, const std::array<bool, 2>& has_layer,
                           std::complex<double> length) {
  Metric::Factors factors;
  for (const Stagger stagger : {kOnNode, kBetweenNodes}) {
    for (Index point = 0; point < line.nodes; ++point) {
      const double index = static_cast<double>(point) + 0.5 * static_cast<int>(stagger);
      const double from_end =
          std::min(has_layer[kLow] ? index : kInfinity,
                   has_layer[kHigh] ? static_cast<double>(line.nodes - 1) - index : kInfinity);
      const double depth = std::max(1 - from_end / kCellsInLayer, 0.0);
      const double gap =
          line.widths[kBetweenNodes][std::clamp<Index>(point, 0, std::max<Index>(line.nodes - 2, 0))];
      factors[stagger].push_back(1.0 + 4 * std::pow(depth, 3) * length / (kCellsInLayer * gap));
    }
  }
  return factors;
}

/// The radius over the bend's own. It is complex in a layer.
Metric::Factors radii_of(const ModeInSection& bent, const CrossSection::Line& given, const Bend& bend) {
  const std::vector<double>& gaps = bent.section.lines[bend.line].widths[kBetweenNodes];
  const Metric::Factors& stretch = bent.metric.across[bend.line];
  Metric::Factors radii;
  std::complex<double> position = 0;
  for (std::size_t point = 0; point < gaps.size(); ++point) {
    const std::complex<double> gap = gaps[point] * stretch[kBetweenNodes][point];
    radii[kOnNode].push_back(position);
    radii[kBetweenNodes].push_back(position + gap / 2.0);
    position += gap;
  }
  const std::complex<double> middle =
      radii[kOnNode][bent.origin[bend.line]] +
      std::accumulate(given.widths[kBetweenNodes].begin(), given.widths[kBetweenNodes].end(), 0.0) / 2;
  for (auto& values : radii) {
    for (std::complex<double>& value : values) value = 1.0 + (value - middle) / bend.radius;
  }
  return radii;
}

/// The part of a mode of the wider section that lies in the given one.
Mode cropped(const ModeInSection& bent, const CrossSection& given, const Mode& mode) {
  Mode part;
  for_each_point({{}, {given.lines[0].nodes, given.lines[1].nodes, 1}}, [&](const Index3& node) {
    for (const int pair : {0, 1})
      part.electric[pair].push_back(
          mode.electric[pair][bent.section.place_of(node[0] + bent.origin[0], node[1] + bent.origin[1])]);
  });
  return part;
}

}  // namespace

std::optional<ModeInSection> bent_mode(const CrossSection& section, const Bend& bend, double frequency,
                                       const Mode& straight) {
  constexpr double kTailsInLayer = 6;
  constexpr double kLeastLikeness = 0.5;
  constexpr int kTried = 3;
  ModeInSection bent{section, {{}, bend.line, {}}, {}, {}};
  // What it radiates crosses the rim about as fast as its tail falls there.
  const double cladding = cladding_index(section, frequency);
  const double tail = kSpeedOfLight / (2 * kPi * frequency *
                                       std::sqrt(std::max(square(straight.index) - square(cladding), 1e-4)));
  for (const int line : {0, 1}) {
    std::array<bool, 2> has_layer{};
    for (const Side side : {kLow, kHigh}) {
      const bool is_inner = line == bend.line && (side == kLow) == (bend.radius > 0);
      has_layer[side] = !is_inner && section.lines[line].open[side] && section.beyond(line, side);
      if (has_layer[side]) bent.section = bent.section.widened(line, side, kCellsInLayer);
    }
    bent.origin[line] = has_layer[kLow] ? kCellsInLayer : 0;
    bent.metric.across[line] =
        stretch_of(bent.section.lines[line], has_layer, kTailsInLayer * tail * std::complex(1.0, 1.0));
  }
  bent.metric.along = radii_of(bent, section.lines[bend.line], bend);

  // To first order the index goes as the radius at which the mode lies.
  std::array<double, 2> moments{};
  for_each_point({{}, {section.lines[0].nodes, section.lines[1].nodes, 1}}, [&](const Index3& node) {
    const Index place = section.place_of(node[0], node[1]);
    const double weight = std::norm(straight.electric[0][place]) + std::norm(straight.electric[1][place]);
    moments[0] += weight;
    moments[1] += weight * bent.metric.along[kOnNode][node[bend.line] + bent.origin[bend.line]].real();
  });
  const double guess = straight.index * moments[1] / moments[0];
  double best = kLeastLikeness;
  for (int count = kTried; best == kLeastLikeness && count <= 4 * kTried; count *= 4) {
    for (Mode& mode : modes_near(bent.section, bent.metric, frequency, guess, count)) {
      const double alike = std::abs(likeness(straight, cropped(bent, section, mode)));
      if (alike > best) bent.mode = std::move(mode);
      best = std::max(best, alike);
    }
  }
  if (best == kLeastLikeness) return std::nullopt;
  add_line_figures(bent.section, frequency, bent.mode);
  return bent;
}

}  // namespace undula::maxwell
