#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/grid/scheme.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/numerics/space/grading.hpp"
#include "solvers/setup/places.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

/// Indices along an axis are 32-bit in kernels, and offsets in bytes must fit 64 bits.
constexpr double kMostCellsOnAnAxis = 1e9;
constexpr double kMostCells = 1e16;

void resolve_boundaries(const BoundariesEntry& given, const Cursor& at, int a, Axis& axis) {
  const std::array both{given.x, given.y, given.z};
  const std::array<std::array<std::optional<Boundary>, 2>, 3> faces{
      {{given.x_min, given.x_max}, {given.y_min, given.y_max}, {given.z_min, given.z_max}}};
  const std::string name = kAxisNames[a];
  const std::array face_names{name + "_min", name + "_max"};
  for (const Side side : {kLow, kHigh}) {
    const std::optional<Boundary> named = faces[a][side] ? faces[a][side] : both[a];
    const Cursor key = at[faces[a][side] ? face_names[side] : name];
    if (axis.collapsed()) {
      if (named && named != Boundary::periodic && key.given()) {
        key.error(fmt::format(
            "{0} is collapsed, so the fields do not vary along it and it has no faces; remove this key, "
            "or give the grid an extent in {0}",
            name));
      }
      continue;
    }
    axis.boundary[side] = named.value_or(given.all);
    axis.layer_cells[side] =
        axis.boundary[side] == Boundary::absorbing ? given.absorbing_cells.value_or(0) : 0;
  }
  if (at.usable() &&
      (axis.boundary[kLow] == Boundary::periodic) != (axis.boundary[kHigh] == Boundary::periodic)) {
    at[face_names[faces[a][kHigh] ? kHigh : kLow]].error(fmt::format(
        "only one face across {0} is periodic; write '{0}: periodic' for both, or change the other", name));
  }
}

/// Reports a kind of wall that belongs to another physics.
void check_walls(const BoundariesEntry& given, const Cursor& at, const PhysicsDescriptor& physics) {
  using Entry = std::pair<const char*, std::optional<Boundary>>;
  for (const auto& [key, kind] : {Entry{"all", given.all},
                                  {"x", given.x},
                                  {"y", given.y},
                                  {"z", given.z},
                                  {"x_min", given.x_min},
                                  {"x_max", given.x_max},
                                  {"y_min", given.y_min},
                                  {"y_max", given.y_max},
                                  {"z_min", given.z_min},
                                  {"z_max", given.z_max}}) {
    if (!kind || !is_wall(*kind) || !at[key].given() || std::ranges::count(physics.walls, *kind) > 0)
      continue;
    at[key].error(fmt::format("{}: that wall belongs to another physics; use absorbing, periodic, {} or {}",
                              key, name_of(std::ranges::min(physics.walls)),
                              name_of(std::ranges::max(physics.walls))));
  }
}

void set_bloch_phases(const Vec3& degrees, const Cursor& at, Grid& grid) {
  for (int a = 0; a < 3; ++a) {
    if (degrees[a] != 0 && !grid[a].periodic())
      return at[a].error(fmt::format(
          "{0} is not periodic, so it has no phase; write '{0}: periodic', or 0 here", kAxisNames[a]));
    grid.axes[a].bloch_phase = degrees[a] * kPi / 180;
  }
}

/// Returns false after an error.
bool refine(Draft& draft, const Cursor& at, GridEntry& given) {
  constexpr double kMostGradedCells = 1e6;
  constexpr std::size_t kMostRegions = 1000;
  given.growth = given.growth.value_or(GridEntry::kUsualGrowth);
  if (given.refine->size() > kMostRegions)
    at["refine"].error(fmt::format("refine: the most regions are {}", kMostRegions));
  std::array<std::vector<Refinement>, 3> finer;
  bool good = at["refine"].usable() && at["growth"].usable();
  for (std::size_t n = 0; n < given.refine->size() && good; ++n) {
    const RefinementEntry& wanted = (*given.refine)[n].second;
    const Region region = region_in_grid(draft, at["refine"][n], wanted);
    good = at["refine"][n].usable() && std::isfinite(region.min[0]);
    for (int a = 0; a < 3; ++a) finer[a].push_back({region.min[a], region.max[a], wanted.spacing[a]});
  }
  for (int a = 0; a < 3 && good; ++a) {
    Axis& axis = draft.scenario.grid.axes[a];
    if (axis.collapsed()) continue;
    auto cells = static_cast<double>(axis.cells);
    for (const Refinement& stretch : finer[a]) {
      // Cells much finer than this would be lost in the rounding of coordinates.
      const bool too_fine = stretch.spacing * kMostGradedCells < axis.spacing();
      cells += too_fine ? kInfinity : (stretch.max - stretch.min) / stretch.spacing;
    }
    if (cells > kMostGradedCells) {
      at["refine"].error(fmt::format(
          "refine: it makes too many cells in {}, or too small ones; check its units", kAxisNames[a]));
      return false;
    }
    auto grading = std::make_shared<const Grading>(
        graded_nodes({axis.min, axis.max, given.spacing[a]}, finer[a], *given.growth));
    axis.cells = std::ssize(grading->nodes) - 1;
    if (grading->extreme_widths[1] > grading->extreme_widths[0] * (1 + 1e-6))
      axis.grading = std::move(grading);
  }
  return good;
}

}  // namespace

void resolve_grid(Draft& draft) {
  Scenario& scenario = draft.scenario;
  const Cursor at = draft.root["grid"];
  GridEntry& given = draft.description.grid;
  const PhysicsDescriptor& physics = *scenario.physics;
  const bool mechanical = !physics.is_electromagnetic();
  if (!draft.description.boundaries.absorbing_cells)
    draft.description.boundaries.absorbing_cells = physics.absorbing_cells;
  if (mechanical && !(given.order && at["order"].given())) given.order = physics.order;
  scenario.order = given.order.value_or(physics.order);
  check_walls(draft.description.boundaries, draft.root["boundaries"], physics);
  if (!at["min"].given() || !at["max"].given() || !is_ordered(at, given)) return;
  if (given.min == given.max)
    return at["max"].error("max equals min on every axis; give the grid an extent on at least one");

  Vec3 cells{};
  double total = 1;
  bool countable = at["spacing"].given();
  for (int a = 0; a < 3 && countable; ++a) {
    if (given.min[a] == given.max[a]) continue;
    if (given.spacing[a] == 0) {
      at["spacing"].error("spacing: it must be above 0 on every axis that has an extent");
      countable = false;
    }
    cells[a] = std::max(cells_to_cover(given.max[a] - given.min[a], given.spacing[a]), 1.0);
    total *= cells[a];
    if (countable && mechanical && cells[a] < kWidestRadius) {
      at["spacing"].error(
          fmt::format("spacing: it leaves fewer than {} cells in {}, which the differences need; refine it, "
                      "or collapse that axis",
                      kWidestRadius, kAxisNames[a]));
      countable = false;
    }
  }
  if (countable &&
      !(total <= kMostCells && *std::max_element(cells.begin(), cells.end()) <= kMostCellsOnAnAxis)) {
    at["spacing"].error(
        fmt::format("spacing: it makes {:.3g} cells, too many for any machine's memory; check the units, or "
                    "use a coarser spacing",
                    total));
    countable = false;
  }
  for (int a = 0; a < 3; ++a) {
    Axis& axis = scenario.grid.axes[a];
    axis.min = given.min[a];
    axis.max = given.max[a];
    // Without a spacing, one cell still lets positions be checked against the extents.
    axis.cells = countable ? static_cast<Index>(cells[a]) : static_cast<Index>(axis.max > axis.min);
    resolve_boundaries(draft.description.boundaries, draft.root["boundaries"], a, axis);
  }
  draft.extent_known = true;
  draft.grid_known = countable && (!given.refine || mechanical || refine(draft, at, given));
  if (given.growth && !given.refine)
    at["growth"].error("growth: it has no effect without 'refine'; add that, or remove this");
  const Cursor phases = draft.root["boundaries"]["bloch_phase"];
  if (draft.description.boundaries.bloch_phase && phases.given())
    set_bloch_phases(*draft.description.boundaries.bloch_phase, phases, scenario.grid);
}

}  // namespace undula
