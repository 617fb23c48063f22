#include "solvers/setup/planes.hpp"

#include <fmt/format.h>

#include "solvers/core/errors.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/geometry/uniformity.hpp"
#include "solvers/physics/maxwell/modes/guides.hpp"
#include "solvers/setup/places.hpp"

namespace undula {

int sense_along(const Cursor& at, const Vec3& direction, int axis) {
  if (!at.given()) return 0;
  if (direction[(axis + 1) % 3] == 0 && direction[(axis + 2) % 3] == 0) return direction[axis] > 0 ? 1 : -1;
  at.error(
      fmt::format("direction: the plane lies across {0}, so it must be along + or - {0}", kAxisNames[axis]));
  return 0;
}

std::optional<int> normal_of(const Draft& draft, const Cursor& at, const Region& region) {
  const Region inside = region_in_grid(draft, at, region);
  if (!at["min"].given() || !at["max"].given() || !draft.grid_known || !std::isfinite(inside.min[0]))
    return std::nullopt;
  const Box nodes = draft.scenario.grid.nodes_in(inside);
  std::vector<int> flat;
  for (int a = 0; a < 3; ++a) {
    if (!draft.scenario.grid[a].collapsed() && nodes.extent(a) == 1) flat.push_back(a);
  }
  if (flat.size() == 1 && region.min[flat.front()] == region.max[flat.front()]) return flat.front();
  at["max"].error(
      "a plane needs max to equal min along exactly one of the axes that the grid extends in, and to be at "
      "least a cell wide along the others");
  return std::nullopt;
}

std::optional<int> material_around(const Draft& draft, const Cursor& at, const std::vector<Box>& nodes,
                                   const std::string& what) {
  const std::optional<int> found = only_material_around(draft.scenario, nodes);
  if (!found) {
    at.error(fmt::format(
        "{} must lie in one material that does not vary, at least half a cell from any other; move it clear",
        what));
  } else if (const Material& material = draft.scenario.materials[*found];
             material.impenetrable || material.anisotropy) {
    at.error(fmt::format("{} lies in '{}', which is {}; move it into another material", what, material.name,
                         material.anisotropy ? "anisotropic" : "metal"));
  } else {
    return found;
  }
  return std::nullopt;
}

bool can_have_modes(const Draft& draft, const Cursor& at, const Box& nodes) {
  constexpr Index kMostNodes = 1'000'000;
  const Scenario& scenario = draft.scenario;
  for (int a = 0; a < 3; ++a) {
    if (scenario.grid[a].bloch_phase == 0 || nodes.extent(a) <= scenario.grid[a].cells) continue;
    at.error(fmt::format(
        "modes cannot be found between Bloch walls; make the plane narrower in {}, or use 'orders'",
        kAxisNames[a]));
    return false;
  }
  if (nodes.size() > kMostNodes) {
    at.error(fmt::format("this plane has {} nodes, and modes are found on up to {}; make it smaller",
                         count_text(nodes.size()), count_text(kMostNodes)));
  }
  return nodes.size() <= kMostNodes;
}

std::shared_ptr<const Guide> guide_across(const Draft& draft, const Cursor& at, const Region& region,
                                          int axis, const BandSamples& band, const ModeChoice& last) {
  // The power that the rim cuts off is about the square of that.
  constexpr double kMostAtRim = 0.15;
  constexpr double kMostAtRimOfLine = 0.4;  // An OpenLine makes up for most of that.
  const Scenario& scenario = draft.scenario;
  const Box nodes = scenario.grid.nodes_in(region);
  if (!can_have_modes(draft, at, nodes)) return nullptr;
  if (band.frequencies.back() * scenario.time_step > 0.25) {
    at.error(fmt::format("{} is too high for a mode on this grid; check its unit",
                         with_prefix(band.frequencies.back(), "Hz")));
    return nullptr;
  }
  int modes = static_cast<int>(last.number) + 1;
  if (draft.purpose == Purpose::check)
    return std::make_shared<const Guide>(maxwell::unsolved_guide(scenario, axis, nodes, band, modes));
  try {
    std::shared_ptr<const Guide> guide;
    draft.communicator.agree([&] {
      if (last.polarization)
        modes =
            1 + maxwell::number_of_mode(scenario, axis, nodes, band.frequencies[band.frequencies.size() / 2],
                                        name_of(last), draft.reuse);
      guide = std::make_shared<const Guide>(
          maxwell::solve_guide(scenario, axis, nodes, band, modes, draft.reuse));
    });
    if (const double left = maxwell::field_at_rim(scenario, *guide);
        left > (modes <= guide->lines ? kMostAtRimOfLine : kMostAtRim))
      at.error(
          fmt::format("a mode still has {:.0f}% of its peak field at the rim of this plane, which distorts "
                      "it; make the plane larger",
                      100 * left));
    return guide;
  } catch (const InputError& error) {
    at.error(error.what());
    return nullptr;
  }
}

}  // namespace undula
