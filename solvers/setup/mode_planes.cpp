#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/physics/maxwell/modes/mode_tables.hpp"
#include "solvers/setup/places.hpp"
#include "solvers/setup/planes.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

struct ModePlane {
  std::string name;
  Cursor at;
  Region region;
};

std::vector<ModePlane> planes_of_modes(const Draft& draft) {
  const Description& config = draft.description;
  const Region given{config.modes->min.value_or(Region{}.min), config.modes->max.value_or(Region{}.max)};
  std::vector<ModePlane> planes;
  if (config.modes->min || config.modes->max) return {{"plane", draft.root["modes"], given}};
  for (std::size_t n = 0; config.ports && n < config.ports->size(); ++n) {
    if (const auto* port = std::get_if<ModePortEntry>(&(*config.ports)[n].second))
      planes.push_back({(*config.ports)[n].first, draft.root["ports"][n], *port});
  }
  const auto add = [&](std::string name, const Cursor& at, const Region& region) {
    while (std::ranges::count(planes, name, &ModePlane::name) > 0) name += "_";
    planes.push_back({name, at, region});
  };
  for (std::size_t n = 0; n < config.monitors.size(); ++n) {
    if (const auto* monitor = std::get_if<ModeMonitorEntry>(&config.monitors[n].second))
      add(config.monitors[n].first, draft.root["monitors"][n], *monitor);
  }
  for (std::size_t n = 0; n < config.sources.size(); ++n) {
    if (const auto* source = std::get_if<ModeSourceEntry>(&config.sources[n]))
      add(fmt::format("source{}", n), draft.root["sources"][n], *source);
  }
  return planes.empty() ? std::vector<ModePlane>{{"plane", draft.root["modes"], given}} : planes;
}

/// A plane that is flat along none of the grid's own axes has its guide along a collapsed one. None after an
/// error.
std::optional<int> axis_of_guide(const Draft& draft, const ModePlane& plane) {
  const Grid& grid = draft.scenario.grid;
  std::optional<int> collapsed;
  for (int a = 2; a >= 0; --a) {
    if (grid[a].collapsed()) collapsed = a;
    if (!grid[a].collapsed() && plane.region.min[a] == plane.region.max[a])
      return normal_of(draft, plane.at, plane.region);
  }
  if (!collapsed)
    plane.at.error(
        "there is no plane to find modes on; add a mode port, or give 'modes' a 'min' and a 'max' that are "
        "equal along the guide");
  return collapsed;
}

/// Returns false after an error.
bool add_bend(const Draft& draft, maxwell::ModeRequest& request) {
  const ModesEntry& given = *draft.description.modes;
  const Cursor at = draft.root["modes"];
  if (!given.bend_radius) {
    if (given.bend_axis)
      at["bend_axis"].error("bend_axis: it has no effect without 'bend_radius'; add that, or remove this");
    return !given.bend_axis;
  }
  int axis = 0;
  while (axis < 2 && request.nodes.extent(axis) == 1) ++axis;
  axis = given.bend_axis.value_or(axis);
  const Region region = draft.scenario.grid.region_of(request.nodes);
  const double reach = (region.max[axis] - region.min[axis]) / 2;
  if (reach == 0 || draft.scenario.grid[axis].periodic()) {
    at["bend_axis"].error(
        fmt::format("bend_axis: the plane must extend in {}, and not be periodic there", kAxisNames[axis]));
  } else if (std::abs(*given.bend_radius) <= reach) {
    at["bend_radius"].error(
        fmt::format("bend_radius: the centre would lie in the plane, which reaches {} from its middle; make "
                    "that narrower, or check the unit",
                    with_prefix(reach, "m")));
  } else {
    request.bend_radius = given.bend_radius;
    request.bend_axis = axis;
  }
  return request.bend_radius.has_value();
}

/// The rim acts as metal, where H is strongest.
void warn_of_a_near_rim(const Scenario& scenario, const Cursor& at, const Box& nodes,
                        const ModeTable& table) {
  constexpr double kMostAtRim = 0.1;
  const auto is_on_open_rim = [&](Index place) {
    const Index3 node = point_in(nodes, place);
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = scenario.grid[a];
      if (nodes.extent(a) == 1 || (axis.periodic() && nodes.extent(a) > axis.cells)) continue;
      if (node[a] == nodes.low[a] && !(node[a] == 0 && is_wall(axis.boundary[kLow]))) return true;
      if (node[a] + 1 == nodes.high[a] && !(node[a] == axis.cells && is_wall(axis.boundary[kHigh])))
        return true;
    }
    return false;
  };
  for (std::size_t n = 0; n < table.mode_names.size() && !table.bend_radius; ++n) {
    double most = 0;
    for (const std::vector<ModeTable::Entry>& entries : table.entries) {
      const auto& fields = entries[n].fields;
      std::array<double, 2> peaks{};  // inside, and on the rim
      for (Index place = 0; place < std::ssize(fields[3]) && std::isnan(entries[n].impedance); ++place) {
        double& peak =
            peaks[is_on_open_rim(place) && !scenario.materials[table.materials[place]].impenetrable ? 1 : 0];
        peak = std::max(peak, std::hypot(std::abs(fields[3][place]), std::abs(fields[4][place]),
                                         std::abs(fields[5][place])));
      }
      most = std::fmax(most, peaks[1] / std::max(peaks[0], peaks[1]));
    }
    if (most > kMostAtRim)
      at.warn(
          fmt::format("{} still has {:.0f}% of its peak field at the rim of the plane, which distorts it; "
                      "make that larger",
                      table.mode_names[n], 100 * most));
  }
}

}  // namespace

void prepare_for_modes(Draft& draft) {
  constexpr std::size_t kMostFrequencies = 1000;
  Scenario& scenario = draft.scenario;
  if (!scenario.physics->is_electromagnetic())
    return draft.root["physics"].error("physics: only maxwell has modes");
  draft.description.time = {};
  scenario.steps = draft.description.time.steps.emplace(1);
  ModesEntry& given = draft.description.modes ? *draft.description.modes : draft.description.modes.emplace();
  const Cursor at = draft.root["modes"];
  if (!at.usable()) return;
  if (given.frequencies && given.wavelengths)
    return at["wavelengths"].error("give 'frequencies' or 'wavelengths', not both");
  if (!given.frequencies && !given.wavelengths && scenario.sources.empty())
    return at.error(
        "modes: there is no source to take a frequency from; give 'wavelengths' or 'frequencies'");
  std::vector<double> frequencies =
      given.frequencies.value_or(given.wavelengths.value_or(std::vector{scenario.band.peak}));
  for (double& value : frequencies) value = given.wavelengths ? kSpeedOfLight / value : value;
  if (frequencies.size() > kMostFrequencies)
    at.error(fmt::format("modes: the most frequencies are {}", kMostFrequencies));
  given.wavelengths.reset();
  given.frequencies = frequencies;
  // Materials are fitted over the band, and a group index needs their slope at its ends.
  const auto [low, high] = std::ranges::minmax(frequencies);
  scenario.band = {0.95 * low, (low + high) / 2, 1.05 * high};
}

std::vector<ModeTable> tabulate_modes(Draft& draft) {
  const ModesEntry& given = *draft.description.modes;
  for (const Material& material : draft.scenario.materials) {
    const auto [low, high] = std::ranges::minmax(*given.frequencies);
    if (low >= material.valid_band[0] && high <= material.valid_band[1]) continue;
    draft.root["materials"][material.name]["library"].error(
        fmt::format("the library's figures hold only from {} to {}; give the material's own figures, or "
                    "check the unit of the modes' frequencies",
                    with_prefix(material.valid_band[0], "Hz"), with_prefix(material.valid_band[1], "Hz")));
    return {};
  }
  std::vector<ModeTable> tables;
  for (const ModePlane& plane : planes_of_modes(draft)) {
    const Region region = region_in_grid(draft, plane.at, plane.region);
    const std::optional<int> axis = std::isfinite(region.min[0]) ? axis_of_guide(draft, plane) : std::nullopt;
    if (!axis) continue;
    maxwell::ModeRequest request{*axis, draft.scenario.grid.nodes_in(region), *given.frequencies,
                                 static_cast<int>(given.count)};
    if (!can_have_modes(draft, plane.at, request.nodes) || !add_bend(draft, request) ||
        draft.purpose != Purpose::modes)
      continue;
    try {
      tables.push_back(maxwell::mode_table(draft.scenario, request));
      tables.back().name = plane.name;
      warn_of_a_near_rim(draft.scenario, plane.at, request.nodes, tables.back());
    } catch (const InputError& error) {
      plane.at.error(error.what());
    }
  }
  return tables;
}

}  // namespace undula
