#include <fmt/format.h>

#include "solvers/core/text/figures.hpp"
#include "solvers/geometry/footprint.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/maxwell/waves/grid_waves.hpp"
#include "solvers/physics/wavelengths.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

void advise_on_resolution(const Cursor& root, const Scenario& scenario) {
  const Cursor at = root["grid"]["spacing"];
  const double fewest = fewest_cells_in_wavelength(scenario.order);
  const auto [wavelength, cells] = worst_sampled_wavelength(scenario);
  if (cells >= fewest && scenario.is_nonlinear && highest_harmonic(scenario) < 3 * scenario.band.peak)
    at.warn(fmt::format(
        "the cells do not carry the third harmonic, at {}, so the harmonics will be too weak; refine them",
        with_prefix(3 * scenario.band.peak, "Hz")));
  if (cells >= fewest) return;
  if (scenario.sources.empty())
    return root["initial"].warn(
        "it changes too much from cell to cell, so its sound will ring; smooth it by a Gaussian of 1.5 "
        "cells, or refine the grid");
  at.warn(
      fmt::format("only {:.3g} cells per wavelength at {} in the slowest material, so waves will lag and "
                  "spread; a spacing of {} gives {}",
                  std::floor(cells * 100) / 100, with_prefix(scenario.band.high, "Hz"),
                  with_prefix(0.9995 * wavelength / fewest, "m"), fewest));
}

void advise_on_validity(const Cursor& at, const Material& material, const Band& band) {
  const auto [low, high] = material.valid_band;
  if (band.peak < low || band.peak > high) {
    return at["library"].error(
        fmt::format("the library's figures hold from {} to {}, but the sources peak at {}; give the "
                    "material's own figures there",
                    with_prefix(low, "Hz"), with_prefix(high, "Hz"), with_prefix(band.peak, "Hz")));
  }
  // A broad pulse reaches down to 0 Hz, where nobody looks.
  if (std::max(band.low, band.peak / 2) >= low && band.high <= high) return;
  at["library"].warn(fmt::format(
      "the library's figures hold from {} to {}, but the sources' band is {} to {}", with_prefix(low, "Hz"),
      with_prefix(high, "Hz"), with_prefix(band.low, "Hz"), with_prefix(band.high, "Hz")));
}

void advise_on_cut_off(const Cursor& at, const Scenario& scenario, const MonitorRequest& monitor) {
  const Source& source = scenario.sources.front();
  const auto* wave = source.wave ? std::get_if<PlaneWave>(&source.wave->shape) : nullptr;
  if (wave == nullptr || monitor.frequencies.empty()) return;
  Vec3 across{};
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = scenario.grid[a];
    if (axis.periodic()) across[a] = axis.bloch_phase / (axis.max - axis.min);
  }
  const double lowest = std::ranges::min(monitor.frequencies);
  const maxwell::GridWaves waves(scenario.materials[wave->material], lowest, scenario.time_step, {});
  if (std::abs(waves.seen_wavenumber()) > norm(across)) return;
  at.error(
      fmt::format("between these Bloch walls the plane wave does not travel at {}; narrow the band, or make "
                  "the wave steeper",
                  with_prefix(lowest, "Hz")));
}

/// On a free surface of a fluid the pressure is always zero.
bool is_on_free_surface(const Scenario& scenario, const Vec3& position) {
  for (int a = 0; a < 3 && scenario.physics->media == kFluids; ++a) {
    if (scenario.grid[a].lies_on(Boundary::free, position[a])) return true;
  }
  return false;
}

void advise_on_source(const Cursor& at, const Scenario& scenario, const Source& source) {
  const double duration = static_cast<double>(scenario.steps) * scenario.time_step;
  const auto [begins, ends] = span_of(*source.waveform);
  const double frequency = band_of(*source.waveform).high;
  // A short trial run is no mistake; one that is a thousand times too short is a wrong unit.
  if (begins > 1000 * duration || ends < 0 || frequency * duration < 1e-3) {
    at["waveform"].warn(fmt::format(
        "this waveform, which starts at {} and reaches {}, does next to nothing in a run of {}; check its "
        "units",
        with_prefix(std::max(begins, 0.0), "s"), with_prefix(frequency, "Hz"), with_prefix(duration, "s")));
  }
}

/// Some port is behind it, none is ahead, and it looks at the nearer face of the grid.
bool faces_outwards(const Scenario& scenario, const Port& port) {
  const auto ahead = [&](const Region& region) {
    return port.sense * (region.center()[port.axis] - port.region.min[port.axis]);
  };
  const auto is_ahead = [&](const Port& other) { return ahead(other.region) > 0; };
  const auto is_behind = [&](const Port& other) { return ahead(other.region) < 0; };
  return !port.resistor && ahead(scenario.whole_grid().region()) < 0 &&
         std::ranges::any_of(scenario.ports, is_behind) && std::ranges::none_of(scenario.ports, is_ahead);
}

}  // namespace

void advise(const Draft& draft) {
  const Scenario& scenario = draft.scenario;
  if (scenario.sources.empty() && !scenario.initial) {
    draft.root["sources"].warn("there is no source, so every field stays zero");
  } else {
    advise_on_resolution(draft.root, scenario);
    for (const Material& material : scenario.materials) {
      if (std::isfinite(material.valid_band[1]))
        advise_on_validity(draft.root["materials"][material.name], material, scenario.band);
    }
  }

  for (std::size_t n = 0; n < scenario.sources.size(); ++n) {
    const Source& source = scenario.sources[n];
    const Cursor at = draft.root["sources"][draft.entry_of_source[n]];
    if (n == 0 || draft.entry_of_source[n] != draft.entry_of_source[n - 1])
      advise_on_source(at, scenario, source);
    if (source.delay > static_cast<double>(scenario.steps) * scenario.time_step) {
      at.warn("a delay here is longer than the whole run; check its unit (a bare number is in seconds)");
    }
    for (Index shot = 0; shot < scenario.runs() && source.excitation == Excitation::pressure; ++shot) {
      if (!is_on_free_surface(scenario, source.region.min + scenario.shift_of(shot))) continue;
      at.warn("a source of pressure on a free surface radiates nothing; put it below the surface");
      break;
    }
  }

  for (std::size_t n = 0; n < scenario.ports.size(); ++n) {
    if (faces_outwards(scenario, scenario.ports[n]))
      draft.root["ports"][n]["direction"].error(
          "this points away from all other ports; it should point into the network");
  }

  std::size_t entry = 0;
  for (const Solid& solid : scenario.geometry) {
    if (solid.is_derived) continue;
    if (const std::string why = why_without_effect(scenario, solid); !why.empty())
      draft.root["geometry"][entry].warn(why);
    ++entry;
  }

  for (std::size_t n = 0; n < scenario.monitors.size(); ++n) {
    const MonitorRequest& monitor = scenario.monitors[n];
    if (monitor.every > scenario.steps && monitor.kind != MonitorKind::insitu && !is_spectral(monitor.kind)) {
      draft.root["monitors"][n]["every"].warn(
          fmt::format("the run has only {}, so this records nothing but the empty start",
                      counted(scenario.steps, "step")));
    }
    if (scenario.grid.has_bloch_walls() && !scenario.sources.empty())
      advise_on_cut_off(draft.root["monitors"][n], scenario, monitor);
    const auto* probe = std::get_if<Probe>(&monitor.points);
    const auto on_surface = [&](const Vec3& position) {
      return is_on_free_surface(scenario, position + probe->offsets.front());
    };
    for (Index shot = 0;
         probe != nullptr && shot < (probe->spread == Probe::Spread::fixed ? 1 : scenario.runs()); ++shot) {
      const std::vector<Vec3> positions = scenario.positions_in(shot, *probe);
      if (std::ranges::count(monitor.fields, 0) == 0 ||
          std::none_of(positions.begin(), positions.end(), on_surface))
        continue;
      draft.root["monitors"][n].warn(
          "the pressure on a free surface is always zero; put the points below the surface");
      break;
    }
  }
}

}  // namespace undula
