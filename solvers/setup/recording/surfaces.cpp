#include "solvers/setup/recording/surfaces.hpp"

#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/geometry/uniformity.hpp"
#include "solvers/numerics/signals/band_samples.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/maxwell/media/dielectric.hpp"
#include "solvers/physics/maxwell/waves/stack.hpp"
#include "solvers/setup/places.hpp"
#include "solvers/setup/planes.hpp"

namespace undula {
namespace {

/// Of one variable; every rank holds them all.
constexpr double kMostValues = 2e7;

/// The nodes of each face, and the axis across it.
std::vector<std::pair<Box, int>> faces_of(const Grid& grid, const MonitoredSurface& surface) {
  const Box nodes = grid.nodes_in(surface.region);
  if (surface.normal) return {{nodes, *surface.normal}};
  std::vector<std::pair<Box, int>> faces;
  for (int a = 0; a < 3; ++a) {
    if (grid[a].collapsed()) continue;
    for (const Index node : {nodes.low[a], nodes.high[a] - 1})
      faces.emplace_back(nodes.with_range(a, node, node + 1), a);
  }
  return faces;
}

/// H is taken from both sides of a face, and only one of those would hold the wave.
void keep_off_launches(const Draft& draft, const Cursor& at, const MonitoredSurface& surface) {
  const Scenario& scenario = draft.scenario;
  for (const Source& source : scenario.sources) {
    for (const WaveFace& launch : source.wave ? faces_of(scenario.grid, source) : std::vector<WaveFace>{}) {
      for (const auto& [nodes, normal] : faces_of(scenario.grid, surface)) {
        if (normal != launch.axis || intersection(nodes, launch.nodes).empty()) continue;
        return at.error(
            fmt::format("this monitor lies on the plane {} = {}, where a wave is launched; move it at least "
                        "a cell to either side",
                        kAxisNames[normal],
                        with_prefix(scenario.grid[normal].position(nodes.low[normal], kOnNode), "m")));
      }
    }
  }
}

std::optional<MonitoredSurface> plane_of(const Draft& draft, const Cursor& at, const Region& given) {
  const std::optional<int> normal = normal_of(draft, at, given);
  if (!normal) return std::nullopt;
  MonitoredSurface surface{draft.scenario.grid.region().clip(given), normal};
  keep_off_launches(draft, at, surface);
  return surface;
}

std::optional<MonitoredSurface> box_of(const Draft& draft, const Cursor& at, const Region& given) {
  const Region region = region_in_grid(draft, at, given);
  if (!at["min"].given() || !at["max"].given() || !draft.grid_known || !std::isfinite(region.min[0]))
    return std::nullopt;
  const Grid& grid = draft.scenario.grid;
  const Box nodes = grid.nodes_in(region);
  for (int a = 0; a < 3; ++a) {
    if (grid[a].collapsed() || nodes.extent(a) > 1) continue;
    at["max"].error(fmt::format("this box is under a cell thick in {}; make it thicker", kAxisNames[a]));
    return std::nullopt;
  }
  MonitoredSurface surface{grid.region_of(nodes), std::nullopt};
  keep_off_launches(draft, at, surface);
  return surface;
}

/// Finds the material on a surface, and returns its highest wavenumber; or 0 after an error.
double find_lossless_material(const Draft& draft, const Cursor& at, const MonitorRequest& request,
                              MonitoredSurface& surface, const std::string& what) {
  if (!draft.medium_known()) return 0;
  std::vector<Box> nodes;
  for (const auto& face : faces_of(draft.scenario.grid, surface)) nodes.push_back(face.first);
  const std::optional<int> found = material_around(draft, at, nodes, what);
  if (!found) return 0;
  surface.material = *found;
  const Material& material = draft.scenario.materials[*found];
  double highest = 0;
  for (const double frequency : request.frequencies) {
    const std::complex<double> permittivity = maxwell::Dielectric::of(material, 0).at(frequency);
    if (!maxwell::is_lossless(material, frequency)) {
      at.error(fmt::format("{} must lie where waves travel without loss, which they do not in '{}' at {}",
                           what, material.name, with_prefix(frequency, "Hz")));
      return 0;
    }
    highest = std::max(highest, 2 * kPi * frequency * std::sqrt(permittivity.real() * material.permeability) /
                                    kSpeedOfLight);
  }
  return highest;
}

void limit_values(const Cursor& at, const MonitorRequest& request, double at_a_frequency) {
  const double values = at_a_frequency * static_cast<double>(request.frequencies.size());
  if (values > kMostValues)
    at.error(fmt::format(
        "this monitor has {:.3g} directions and frequencies in all, and the most are {:.3g}; ask for fewer",
        values, kMostValues));
}

/// Otherwise what leaves it would not be what radiates.
bool holds_the_sources(const Scenario& scenario, const Region& box) {
  const Box inside = scenario.grid.nodes_in(box);
  return std::ranges::all_of(scenario.sources, [&](const Source& source) {
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = scenario.grid[a];
      for (Index shot = 0; shot < scenario.runs() && !axis.collapsed(); ++shot) {
        const double shift = scenario.shift_of(shot)[a];
        const double lowest = axis.lies_on(axis.boundary[kLow], box.min[a]) && is_wall(axis.boundary[kLow])
                                  ? -1
                                  : static_cast<double>(inside.low[a] + 1);
        const double highest = axis.lies_on(axis.boundary[kHigh], box.max[a]) && is_wall(axis.boundary[kHigh])
                                   ? kInfinity
                                   : static_cast<double>(inside.high[a] - 2);
        if (axis.index_of(source.region.min[a] + shift) < lowest ||
            axis.index_of(source.region.max[a] + shift) > highest)
          return false;
      }
    }
    return true;
  });
}

/// The nodes on and outside a far field's box, but for a face that lies on a wall.
std::vector<Box> nodes_outside(const Grid& grid, const Region& box) {
  const Box inside = grid.nodes_in(box);
  const Box all = grid.nodes_in(grid.region());
  std::vector<Box> outside;
  for (int a = 0; a < 3; ++a) {
    if (grid[a].collapsed()) continue;
    if (inside.low[a] > 0 || !is_wall(grid[a].boundary[kLow]))
      outside.push_back(all.with_range(a, all.low[a], inside.low[a] + 1));
    if (inside.high[a] < all.high[a] || !is_wall(grid[a].boundary[kHigh]))
      outside.push_back(all.with_range(a, inside.high[a] - 1, all.high[a]));
  }
  return outside;
}

/// What lies outside a far field's box scatters waves, which the pattern must take in. `ground` is the axis
/// of a wall.
void find_surroundings(const Draft& draft, const Cursor& at, const MonitorRequest& request,
                       MonitoredSurface& box, std::optional<int> ground) {
  const Scenario& scenario = draft.scenario;
  const std::vector<Box> outside = nodes_outside(scenario.grid, box.region);
  const auto is_outside = [&](const Load& load) {
    return intersection(load.edges, scenario.grid.nodes_in(box.region)) != load.edges;
  };
  if (std::ranges::none_of(scenario.loads, is_outside)) {
    if (!ground && only_material_around(scenario, outside)) {
      find_lossless_material(draft, at, request, box, "each face of a far field's box");
      return;
    }
    for (int a = 2; a >= 0 && !box.stack; --a) {
      if (ground.value_or(a) == a) box.stack = maxwell::stack_around(scenario, a, outside);
    }
  }
  if (!box.stack)
    return at.error(
        "a shape or a load lies outside this box or on its faces, and the far field would leave out what it "
        "scatters; only flat layers that span the grid may, so make the box larger");
  const auto is_clear = [&](const std::optional<int>& material) {
    return material && std::ranges::all_of(request.frequencies, [&](double frequency) {
             return maxwell::is_lossless(scenario.materials[*material], frequency);
           });
  };
  if (std::ranges::none_of(box.stack->outermost, is_clear))
    at.error("a far field needs a material on one side of the layers in which waves travel without loss");
  const auto misses_the_layers = [](const Source& source) {
    const auto* wave = source.wave ? std::get_if<PlaneWave>(&source.wave->shape) : nullptr;
    return wave != nullptr && !(wave->stack && wave->stack->reflects());
  };
  if (std::ranges::any_of(scenario.sources, misses_the_layers))
    at.error(
        "the plane wave's box does not reach the layers or the wall that this far field lies over, so the "
        "wave would lack their reflection; take its box into the layers, or to the wall");
  const auto is_of_this = [&](const std::string& name) { return name.starts_with(request.name + "/"); };
  if (draft.description.gradient && std::ranges::any_of(draft.description.gradient->of, is_of_this))
    draft.root["gradient"]["of"].error("of: there is no gradient yet of a far field over layers or a wall");
}

std::vector<double> angles_up_to(int last, int step) {
  std::vector<double> angles;
  for (int angle = 0; angle <= last; angle += step) angles.push_back(angle);
  return angles;
}

}  // namespace

void resolve_surface(const Draft& draft, const Cursor& at, FluxEntry& given, MonitorRequest& request) {
  request.kind = MonitorKind::flux;
  bool flat = false;
  for (int a = 0; a < 3; ++a)
    flat = flat || (!draft.scenario.grid[a].collapsed() && given.min[a] == given.max[a]);
  if (const auto surface = flat ? plane_of(draft, at, given) : box_of(draft, at, given))
    request.points = *surface;
}

void resolve_surface(const Draft& draft, const Cursor& at, FarFieldEntry& given, MonitorRequest& request) {
  request.kind = MonitorKind::far_field;
  const Grid& grid = draft.scenario.grid;
  std::optional<MonitoredSurface> surface = box_of(draft, at, given);
  if (!surface) return;
  if (grid.dimensions() == 1) return at.error("a 1D grid has no far field; use 'flux'");
  std::optional<int> ground;
  for (int a = 0; a < 3; ++a) {
    const auto open = std::ranges::count(grid[a].boundary, Boundary::absorbing);
    if (grid[a].collapsed() || open == 2) continue;
    if (open == 0 || std::exchange(ground, a))
      return at.error(
          "a far field is that of open space, so every face of the grid must be absorbing, but for one wall "
          "as a ground plane; for a periodic job use 'orders'");
  }
  if (draft.sources_known && !holds_the_sources(draft.scenario, surface->region))
    return at.error(
        "a far field's box must hold every source, and all of a plane wave's box, with a cell to spare; make "
        "it larger");
  const bool flat = grid.dimensions() == 2;
  if (flat && given.theta) return at["theta"].error("theta: a 2D pattern has only 'phi'; remove this");
  surface->theta = given.theta.value_or(flat ? std::vector{90.0} : angles_up_to(180, 5));
  surface->phi = given.phi.value_or(angles_up_to(359, flat ? 1 : 5));
  limit_values(at, request, static_cast<double>(surface->theta.size() * surface->phi.size()));
  if (draft.medium_known()) find_surroundings(draft, at, request, *surface, ground);
  request.points = *surface;
}

void resolve_surface(const Draft& draft, const Cursor& at, OrdersEntry& given, MonitorRequest& request) {
  request.kind = MonitorKind::orders;
  const Grid& grid = draft.scenario.grid;
  std::optional<MonitoredSurface> surface = plane_of(draft, at, given);
  if (!surface) return;
  const double wavenumber = find_lossless_material(draft, at, request, *surface, "a plane of orders");
  const Box nodes = grid.nodes_in(surface->region);
  surface->region = grid.region_of(nodes);
  double orders = 1;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid[a];
    if (a == surface->normal || axis.collapsed()) continue;
    if (!axis.periodic() || nodes.extent(a) <= axis.cells)
      return at.error(fmt::format(
          "orders need a plane across a whole period; make {0} periodic, and write -.inf and .inf in {0}",
          kAxisNames[a]));
    const double travelling = (wavenumber * (axis.max - axis.min) + std::abs(axis.bloch_phase)) / (2 * kPi);
    const Index distinct = (axis.cells - 1) / 2;
    if (given.highest > distinct)
      return at["highest"].error(fmt::format("highest: {} in {} can tell orders apart only up to {}",
                                             counted(axis.cells, "cell"), kAxisNames[a], distinct));
    surface->highest_order[a] =
        given.highest.value_or(static_cast<Index>(std::min(travelling, static_cast<double>(distinct))));
    orders *= static_cast<double>(2 * surface->highest_order[a] + 1);
  }
  limit_values(at, request, orders);
  request.points = *surface;
}

void resolve_surface(const Draft& draft, const Cursor& at, ModeMonitorEntry& given, MonitorRequest& request) {
  request.kind = MonitorKind::mode;
  std::optional<MonitoredSurface> surface = plane_of(draft, at, given);
  if (!surface || !draft.medium_known() || request.frequencies.empty() || !at["modes"].usable()) return;
  surface->guide = guide_across(draft, at, surface->region, surface->normal.value_or(0),
                                samples_for(request.frequencies), {given.modes - 1});
  request.points = *surface;
}

void resolve_surface(const Draft& draft, const Cursor& at, NetworkEntry& given, MonitorRequest& request) {
  constexpr std::size_t kLongestName = 240;  // with the endings, a file name's 255 bytes
  request.kind = MonitorKind::s_parameters;
  if (request.name.size() > kLongestName) at.error("this monitor's name is too long for a file; shorten it");
  if (!draft.sources_known || draft.scenario.sources.empty()) return;
  if (!draft.scenario.driven_by_one_port())
    at.error(
        "S-parameters need one port to be driven at a time; give the job a single source, of 'type: port'");
  const Waveform& waveform = *draft.scenario.sources.front().waveform;
  if (!std::holds_alternative<Sine>(waveform) && given.start >= span_of(waveform)[1])
    at["start"].error("start: it leaves out the pulse that enters the port, which spoils S; remove it");
}

}  // namespace undula
