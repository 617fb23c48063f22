#include "solvers/physics/wavelengths.hpp"

#include "solvers/geometry/shapes/shape_queries.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {
namespace {

double widest_cell_in(const Grid& grid, const Region& region) {
  const Box nodes = grid.nodes_in(region);
  double widest = 0;
  for (int a = 0; a < 3; ++a) {
    const Index end = grid[a].graded() ? std::max(nodes.high[a] - 1, nodes.low[a] + 1) : nodes.low[a] + 1;
    for (Index cell = nodes.low[a]; cell < end && !grid[a].collapsed(); ++cell)
      widest = std::max(widest, grid[a].width(cell, kBetweenNodes));
  }
  return widest;
}

}  // namespace

WavelengthInCells worst_sampled_wavelength(const Scenario& scenario) {
  const Grid& grid = scenario.whole_grid();
  const double frequency = scenario.band.high;
  if (std::ranges::none_of(grid.axes, std::mem_fn(&Axis::graded))) {
    const double wavelength = make_physics(scenario)->shortest_wavelength(frequency);
    return {wavelength, wavelength / grid.coarsest_spacing()};
  }
  std::vector<double> widest(scenario.materials.size());
  widest.front() = grid.coarsest_spacing();
  for (const Solid& solid : scenario.geometry)
    widest[solid.material] = std::max(widest[solid.material], widest_cell_in(grid, bounds_of(solid.shape)));
  WavelengthInCells worst{0, kInfinity};
  Scenario of_one_material;
  of_one_material.physics = scenario.physics;
  of_one_material.grid = grid;
  for (std::size_t n = 0; n < widest.size(); ++n) {
    of_one_material.materials = {scenario.materials[n]};
    const double wavelength = make_physics(of_one_material)->shortest_wavelength(frequency);
    if (wavelength < worst.cells * widest[n]) worst = {wavelength, wavelength / widest[n]};
  }
  return worst;
}

double highest_harmonic(const Scenario& scenario) {
  constexpr double kMostHarmonics = 12;
  double slowest = kInfinity;
  for (const Material& material : scenario.materials) {
    bool is_nonlinear = false;
    material.for_each_extreme(
        [&](const Substance& each) { is_nonlinear = is_nonlinear || each.nonlinearity > 0; });
    if (is_nonlinear)
      material.for_each_extreme(
          [&](const Substance& each) { slowest = each.vp > 0 ? std::min(slowest, each.vp) : slowest; });
  }
  const double carried =
      slowest / (scenario.grid.coarsest_spacing() * fewest_cells_in_wavelength(scenario.order));
  return std::max(std::min(carried, kMostHarmonics * scenario.band.peak), scenario.band.high);
}

double crossing_time(const Scenario& scenario) {
  const double frequency = scenario.band.high;
  if (frequency == 0) return 0;
  const Region region = scenario.whole_grid().region();
  return norm(region.max - region.min) / (frequency * make_physics(scenario)->shortest_wavelength(frequency));
}

}  // namespace undula
