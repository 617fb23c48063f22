#include "solvers/setup/recording/traces.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/sorted.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/cuts/substance_finder.hpp"
#include "solvers/physics/maxwell/waves/grid_waves.hpp"
#include "solvers/physics/wavelengths.hpp"
#include "solvers/setup/places.hpp"

namespace undula {
namespace {

maxwell::Complex wavenumber_in(const Substance& substance, const Scenario& scenario, double frequency) {
  return maxwell::GridWaves(substance, frequency, scenario.time_step, {}).seen_wavenumber();
}

/// Roughly how many times a dipole's own field is larger than the part of it that does work.
double near_field_at(double wavenumber, const Grid& grid) {
  return grid.dimensions() == 1 ? 1
                                : 2 * kPi / std::pow(wavenumber * grid.finest_spacing(), grid.dimensions());
}

/// Why the power of a dipole in a substance has no value that finer cells would tend to, or nothing.
std::string why_no_emitter_in(const Substance& substance, const Scenario& scenario,
                              std::span<const double> frequencies) {
  constexpr double kMostShareLost = 0.01;
  if (substance.impenetrable) return "lies in metal";
  if (substance.anisotropy) return "lies in an anisotropic material";
  for (const double frequency : frequencies) {
    const maxwell::Complex wavenumber = wavenumber_in(substance, scenario, frequency);
    if (!(2 * wavenumber.imag() / wavenumber.real() * near_field_at(wavenumber.real(), scenario.grid) <=
          kMostShareLost))
      return fmt::format("lies in a material that absorbs at {}, where its power would depend on the cells",
                         with_prefix(frequency, "Hz"));
  }
  return "";
}

/// An absorbing layer takes a little of the near field for power, or gives some.
void warn_of_near_layers(const Cursor& at, const Scenario& scenario, std::span<const Vec3> positions,
                         double wavenumber) {
  constexpr double kLeastPhase = 0.3;
  const double least = kLeastPhase / wavenumber;
  for (int a = 0; a < 3 && scenario.grid.dimensions() > 1; ++a) {
    const Axis& axis = scenario.grid[a];
    const auto is_near = [&](const Vec3& position) {
      return (axis.layer_cells[kLow] > 0 && position[a] - axis.min < least) ||
             (axis.layer_cells[kHigh] > 0 && axis.max - position[a] < least);
    };
    if (std::ranges::any_of(positions, is_near))
      return at.warn(
          fmt::format("a source is so near an absorbing face in {} that this distorts its power; leave {} "
                      "around it, in wider cells if need be",
                      kAxisNames[a], with_prefix(least, "m")));
  }
}

/// Rounding turns a little of the near field into power.
void choose_precision(const Draft& draft, const Cursor& at, double near_field) {
  constexpr double kMostError = 0.003;
  // The field of a charge goes on being rounded for ever.
  const double error = near_field * (static_field_is_magnetic(draft.scenario) ? 1e-6 : 3e-8);
  if (draft.scenario.precision == Precision::float64 || error <= kMostError) return;
  if (!draft.root["precision"].present()) {
    draft.scenario.precision = draft.description.precision = Precision::float64;
    return;
  }
  at.warn(
      fmt::format("on cells so much smaller than the wavelength, single precision may add about {:.1g} to "
                  "the Purcell factor; remove 'precision'",
                  error));
}

/// Points within a wavelength of a few given ones. Modes of nearly one frequency differ from place to place.
std::vector<Vec3> companions_of(std::span<const Vec3> positions, const Scenario& scenario) {
  constexpr std::size_t kPointsInAll = 16;
  // Multiples of these fall evenly in a cube, and on no plane of symmetry.
  constexpr Vec3 kStrides{0.8191725134, 0.6710436067, 0.5497004779};
  const double reach = worst_sampled_wavelength(scenario).wavelength;
  std::vector<Vec3> companions;
  for (std::size_t n = positions.size(); n < kPointsInAll && !positions.empty(); ++n) {
    const Vec3& given = positions[n % positions.size()];
    const Region around = scenario.grid.region().clip(Region{given, given}.grown({reach, reach, reach}));
    Vec3& companion = companions.emplace_back();
    for (int a = 0; a < 3; ++a)
      companion[a] =
          std::lerp(around.min[a], around.max[a], std::fmod(static_cast<double>(n) * kStrides[a], 1));
  }
  return companions;
}

}  // namespace

std::optional<double> resolve_resonances(const Draft& draft, const Cursor& at, ResonancesEntry& given,
                                         MonitorRequest& request) {
  constexpr std::size_t kMostTraces = 256;
  const Scenario& scenario = draft.scenario;
  if (given.ways() != 1 && at.given())
    at.error("give this monitor its points in exactly one of 'positions', 'line', 'grid' and 'table'");
  Probe probe{points_in_grid(draft, at, given), std::vector<Vec3>(given.fields.size())};
  if (probe.positions.size() * given.fields.size() > kMostTraces)
    at.error(fmt::format("this monitor has {} traces, and the most are {}; a few points are enough",
                         probe.positions.size() * given.fields.size(), kMostTraces));
  if (draft.medium_known() && draft.sources_known && scenario.band.high > 0)
    probe.companions = companions_of(probe.positions, scenario);
  request.points = probe;
  request.most_modes = given.modes;
  if (!draft.time_known || !draft.sources_known || !at.given()) return std::nullopt;
  if (scenario.sources.empty() || scenario.has_a_sine()) {
    at.error("resonances are heard once a pulse has ended; give the job a source of one, and no sine");
    return std::nullopt;
  }
  request.band = given.band.value_or(std::array{scenario.band.low, scenario.band.high});
  const double quiet = end_of(scenario.sources);
  if (request.band[0] > scenario.band.high || request.band[1] < scenario.band.low) {
    at["band"].error(fmt::format("band: the sources excite nothing there; theirs is {} to {}",
                                 with_prefix(scenario.band.low, "Hz"),
                                 with_prefix(scenario.band.high, "Hz")));
  } else if (request.band[1] * scenario.time_step > 0.25) {
    at["band"].error(fmt::format("band: {} is too high for steps of {}; check its unit",
                                 with_prefix(request.band[1], "Hz"), with_prefix(scenario.time_step, "s")));
  } else if (given.start.value_or(quiet) < quiet) {
    at["start"].error(fmt::format("start: the sources are still on then; start from {} on",
                                  with_prefix(1.0005 * quiet, "s")));
  } else {
    return given.start.value_or(quiet);
  }
  return std::nullopt;
}

void resolve_emission(const Draft& draft, const Cursor& at, const EmissionEntry& given,
                      MonitorRequest& request) {
  constexpr int kFirstMagneticField = 3;
  const Scenario& scenario = draft.scenario;
  // The small part of E that does work is lost if any step is left out.
  request.every = 1;
  if (!draft.sources_known || !draft.medium_known() || scenario.sources.empty()) return;
  if (given.start && !std::holds_alternative<Sine>(*scenario.sources.front().waveform))
    at["start"].error("start: the power of a pulse needs all of it; remove this");
  const SubstanceFinder substances(scenario);
  Probe probe{{}, {}, scenario.shots.empty() ? Probe::Spread::fixed : Probe::Spread::moving};
  for (std::size_t n = 0; n < scenario.sources.size(); ++n) {
    const Source& source = scenario.sources[n];
    const bool magnetic = source.excitation == Excitation::magnetic_current;
    std::string why;
    if ((!magnetic && source.excitation != Excitation::electric_current) ||
        source.region.min != source.region.max)
      why = "is no point source";
    for (Index shot = 0; shot < scenario.runs() && why.empty(); ++shot)
      why = why_no_emitter_in(substances.at(source.region.min + scenario.shift_of(shot)), scenario,
                              request.frequencies);
    if (!why.empty())
      return at.error(fmt::format(
          "emission is for dipoles in a clear material, but source {} {}; use 'flux' on a box around it",
          draft.entry_of_source[n], why));
    probe.positions.push_back(source.region.min);
    for (int c = 0; c < 3; ++c) {
      if (source.direction[c] != 0) request.fields.push_back((magnetic ? kFirstMagneticField : 0) + c);
    }
  }
  if (!request.frequencies.empty()) {
    const Substance host = substances.at(probe.positions.front());
    const double wavenumber = wavenumber_in(host, scenario, std::ranges::min(request.frequencies)).real();
    choose_precision(draft, at, near_field_at(wavenumber, scenario.grid));
    warn_of_near_layers(at, scenario, probe.positions, wavenumber);
  }
  sort_and_drop_repeats(request.fields);
  probe.offsets.resize(request.fields.size());
  request.points = probe;
  request.emitters = scenario.sources;
}

}  // namespace undula
