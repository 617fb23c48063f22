#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/setup/places.hpp"
#include "solvers/setup/planes.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

/// Every point that has one is tried against them all.
constexpr std::size_t kMostLoads = 4096;
constexpr double kUsualResistance = 50;

/// The edges of a gap, and what turns an admittance between its ends into a conductivity.
struct Gap {
  Load load;
  double length_over_area = 0;
};

std::optional<Gap> gap_of(const Draft& draft, const Cursor& at, const GapEntry& given) {
  const Region region = region_in_grid(draft, at, given);
  if (!at.given() || !draft.grid_known || !std::isfinite(region.min[0])) return std::nullopt;
  const Grid& grid = draft.scenario.grid;
  Load load{grid.nodes_in(region), given.axis, 1, 0, 0, std::nullopt};
  Box& edges = load.edges;
  double length = 1;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid[a];
    if (axis.collapsed()) continue;
    if (a == given.axis) {
      length = axis.position(--edges.high[a], kOnNode) - axis.position(edges.low[a], kOnNode);
      continue;
    }
    if (axis.periodic()) edges.high[a] = std::min(edges.high[a], edges.low[a] + axis.cells);
    // An electric wall would short what lies on it.
    if (edges.low[a] == 0 && axis.boundary[kLow] == Boundary::pec) ++edges.low[a];
    if (edges.high[a] > axis.cells && axis.boundary[kHigh] == Boundary::pec) --edges.high[a];
    double width = 0;
    for (Index node = edges.low[a]; node < edges.high[a]; ++node) width += conducting_width(axis, node);
    load.area *= width;
  }
  if (length == 0) {
    at["max"].error(
        fmt::format("both ends are nearest to the same node in {}; make the gap at least a cell long",
                    kAxisNames[given.axis]));
  } else if (edges.empty()) {
    at["min"].error("this lies on an electric wall, which shorts it; move it off");
  } else {
    return Gap{load, length / load.area};
  }
  return std::nullopt;
}

Load load_of(const Gap& gap, const LoadEntry& given) {
  Load load = gap.load;
  const double strength = gap.length_over_area / kVacuumPermittivity;
  const int elements = (given.resistance ? 1 : 0) + (given.inductance ? 1 : 0) + (given.capacitance ? 1 : 0);
  if (given.circuit == LoadEntry::Circuit::series && elements > 1) {
    load.pole = {strength, given.inductance.value_or(0), given.resistance.value_or(0),
                 1 / given.capacitance.value_or(kInfinity)};
    return load;
  }
  load.conductivity = gap.length_over_area / given.resistance.value_or(kInfinity);
  load.permittivity = strength * given.capacitance.value_or(0);
  if (given.inductance) load.pole = {strength, *given.inductance, 0, 0};
  return load;
}

void add_load(Draft& draft, const Cursor& at, const LoadEntry& given) {
  if (at.given() && !given.resistance && !given.inductance && !given.capacitance)
    at.error("give this load a 'resistance', an 'inductance' or a 'capacitance'");
  const std::optional<Gap> gap = gap_of(draft, at, given);
  if (!gap) return;
  const Load load = load_of(*gap, given);
  const auto clashes = [&](const Load& other) {
    if (!load.pole || !other.pole || other.axis != load.axis) return false;
    return std::ranges::any_of(draft.scenario.grid.periodic_images(), [&](const PeriodicImage& image) {
      return !intersection(load.edges, other.edges.shifted(image.shift)).empty();
    });
  };
  if (std::ranges::any_of(draft.scenario.loads, clashes))
    return at.error(
        "this load shares edges with an earlier one, and both have an inductor or a series circuit; move one "
        "aside");
  draft.scenario.loads.push_back(load);
}

/// Returns false after an error.
bool describe(Port& port, const Draft& draft, const Cursor& at, const LumpedPortEntry& given) {
  const std::optional<Gap> gap = gap_of(draft, at, given);
  if (!gap) return false;
  const Grid& grid = draft.scenario.grid;
  port.region = grid.region_of(grid.nodes_in(given));
  port.axis = given.axis;
  port.resistance = given.resistance;
  port.resistor = gap->load;
  port.resistor->conductivity = gap->length_over_area / given.resistance;
  return true;
}

bool describe(Port& port, const Draft& draft, const Cursor& at, const ModePortEntry& given) {
  const std::optional<int> axis = normal_of(draft, at, given);
  if (!axis || !at.given() || !draft.grid_known) return false;
  const Grid& grid = draft.scenario.grid;
  const Box nodes = grid.nodes_in(given);
  port.region = grid.region_of(nodes);
  port.axis = *axis;
  port.sense = sense_along(at["direction"], given.direction, *axis);
  port.shift = given.shift.value_or(0);
  port.resistance = given.resistance.value_or(kUsualResistance);
  const bool has_room = nodes.low[*axis] >= 2 && nodes.low[*axis] <= grid[*axis].cells - 2;
  if (!has_room)
    at["min"].error("a port needs two cells between it and the grid's face, for its source; move it in");
  return has_room && port.sense != 0;
}

}  // namespace

void resolve_circuits(Draft& draft) {
  const std::size_t loads = draft.description.loads ? draft.description.loads->size() : 0;
  const std::size_t ports = draft.description.ports ? draft.description.ports->size() : 0;
  if (loads + ports > kMostLoads)
    return draft.root[loads > ports ? "loads" : "ports"].error(
        fmt::format("the most loads and ports in a job are {}", kMostLoads));
  for (std::size_t n = 0; n < loads; ++n)
    add_load(draft, draft.root["loads"][n], (*draft.description.loads)[n]);
  draft.ports_known = draft.root["ports"].usable();
  for (std::size_t n = 0; n < ports; ++n) {
    const Cursor at = draft.root["ports"][n];
    Port& port = draft.scenario.ports.emplace_back();
    port.name = (*draft.description.ports)[n].first;
    const auto describe_it = [&](const auto& given) { return describe(port, draft, at, given); };
    draft.ports_known = at["type"].given() && std::visit(describe_it, (*draft.description.ports)[n].second) &&
                        draft.ports_known;
    if (port.resistor) draft.scenario.loads.push_back(*port.resistor);
  }
}

}  // namespace undula
