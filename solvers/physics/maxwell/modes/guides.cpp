#include "solvers/physics/maxwell/modes/guides.hpp"

#include <exception>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/core/errors.hpp"
#include "solvers/core/share_out.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/numerics/signals/band_samples.hpp"
#include "solvers/physics/maxwell/modes/guided_modes.hpp"
#include "solvers/physics/maxwell/modes/line_figures.hpp"
#include "solvers/physics/maxwell/modes/open_line.hpp"

namespace undula::maxwell {
namespace {

[[noreturn]] void refuse_modes(std::size_t found, double frequency) {
  throw InputError(
      fmt::format("there is no guided mode here at {}{}; check that the plane cuts across the guide with "
                  "room around it, and that "
                  "the band lies above the mode's cut-off",
                  with_prefix(frequency, "Hz"),
                  found == 0 ? "" : fmt::format(" beyond number {} (they count from 0)", found - 1)));
}

/// Those of some modes that carry on the ones at the frequency beside theirs, with the same signs.
std::vector<Mode> successors(const std::vector<Mode>& known, std::vector<Mode> found, double frequency) {
  constexpr double kLeastLikeness = 0.5;
  std::vector<Mode> next;
  for (const Mode& mode : known) {
    const auto best = std::ranges::max_element(
        found, {}, [&](const Mode& other) { return std::abs(likeness(mode, other).real()); });
    if (best == found.end() || std::abs(likeness(mode, *best).real()) < kLeastLikeness)
      refuse_modes(next.size(), frequency);
    next.emplace_back().add_fields(likeness(mode, *best).real() > 0 ? 1.0 : -1.0, *best);
    next.back().add_figures(1, *best);
    found.erase(best);
  }
  return next;
}

/// Its place in the grid is left open.
Guide solve_section(const CrossSection& section, const BandSamples& band, int count, bool may_be_open) {
  // Another mode may overtake one that is wanted, or share its index.
  constexpr int kSpareModes = 1;
  const Index samples = std::ssize(band.frequencies);
  const auto open_line = may_be_open ? OpenLine::across(section) : std::nullopt;
  Guide guide{0,
              {},
              band,
              may_be_open ? lines_in(section) : conductors_in(section) - 1,
              std::vector<std::vector<Mode>>(samples)};
  share_out(samples, [&](Index n) {
    guide.modes[n] = guided_modes(section, open_line, band.frequencies[n], count + kSpareModes);
  });

  const Index middle = samples / 2;
  if (std::ssize(guide.modes[middle]) < count)
    refuse_modes(guide.modes[middle].size(), band.frequencies[middle]);
  guide.modes[middle].resize(count);
  for (const Index way : {-1, 1}) {
    for (Index n = middle + way; n >= 0 && n < samples; n += way)
      guide.modes[n] = successors(guide.modes[n - way], std::move(guide.modes[n]), band.frequencies[n]);
  }
  return guide;
}

}  // namespace

Guide solve_guide(const Scenario& scenario, int axis, const Box& nodes, const BandSamples& band, int count,
                  Reuse& reuse) {
  const CrossSection section(scenario, axis, nodes);
  const bool may_be_open = scenario.numerics_version > 1;
  Guide guide = *reuse.find_or_make<Guide>("modes", std::tuple(section, band, count, may_be_open),
                                           [&] { return solve_section(section, band, count, may_be_open); });
  guide.axis = axis;
  guide.nodes = nodes;
  return guide;
}

Guide unsolved_guide(const Scenario& scenario, int axis, const Box& nodes, const BandSamples& band,
                     int count) {
  return {axis,
          nodes,
          band,
          lines_in(CrossSection(scenario, axis, nodes)),
          {band.frequencies.size(), std::vector<Mode>(count)}};
}

int number_of_mode(const Scenario& scenario, int axis, const Box& nodes, double frequency,
                   const std::string& name, Reuse& reuse) {
  constexpr int kMostTried = 32;
  const CrossSection section(scenario, axis, nodes);
  return *reuse.find_or_make<int>("modes", std::tuple(section, axis, frequency, name), [&] {
    for (int count = 2;; count *= 2) {
      const std::vector<std::string> names =
          names_of(section, axis, guided_modes(section, OpenLine::across(section), frequency, count));
      if (const auto found = std::ranges::find(names, name); found != names.end())
        return static_cast<int>(found - names.begin());
      if (names.empty()) refuse_modes(0, frequency);
      if (std::ssize(names) < count || count == kMostTried)
        throw InputError(fmt::format("this guide has no {} at {}, but only {}; 'undula modes' shows them",
                                     name, with_prefix(frequency, "Hz"), fmt::join(names, ", ")));
    }
  });
}

double field_at_rim(const Scenario& scenario, const Guide& guide) {
  const CrossSection section(scenario, guide.axis, guide.nodes);
  const auto magnitude = [](const std::complex<double>& value) { return std::abs(value); };
  double most = 0;
  for (const int line : {0, 1}) {
    for (const Side side : {kLow, kHigh}) {
      if (!section.lines[line].open[side] || !section.beyond(line, side)) continue;
      // Only the component across the rim is left beside it.
      const Index edge = side == kLow ? 0 : section.lines[line].nodes - 2;
      for (const Mode& mode : guide.modes[guide.modes.size() / 2]) {
        const double peak = std::max(std::abs(std::ranges::max(mode.electric[0], {}, magnitude)),
                                     std::abs(std::ranges::max(mode.electric[1], {}, magnitude)));
        for (Index n = 0; n < section.lines[1 - line].nodes; ++n)
          most = std::max(
              most,
              std::abs(
                  mode.electric[line][line == 0 ? section.place_of(edge, n) : section.place_of(n, edge)]) /
                  peak);
      }
    }
  }
  return most;
}

std::complex<double> propagation_constant(const Grid& whole, const Guide& guide, const Mode& mode) {
  return 2.0 * mode.half_cell_phase / whole[guide.axis].width(guide.nodes.low[guide.axis], kOnNode);
}

Mode figures_at(const Guide& guide, int number, double frequency) {
  const std::vector<double> weights = weights_at(guide.band, frequency);
  Mode mode;
  for (std::size_t n = 0; n < weights.size(); ++n) mode.add_figures(weights[n], guide.modes[n][number]);
  return mode;
}

Mode mode_at(const Guide& guide, int number, double frequency) {
  const std::vector<double> weights = weights_at(guide.band, frequency);
  Mode mode = figures_at(guide, number, frequency);
  for (std::size_t n = 0; n < weights.size(); ++n) mode.add_fields(weights[n], guide.modes[n][number]);
  return mode;
}

}  // namespace undula::maxwell
