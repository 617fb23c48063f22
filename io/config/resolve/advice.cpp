#include <fmt/core.h>

#include "io/config/resolve/resolve.hpp"
#include "solvers/core/text.hpp"
#include "solvers/engine/catalogue.hpp"
#include "solvers/geometry/footprint.hpp"

namespace undula {

void Resolution::advise() const {
  constexpr double kFewestCellsPerWavelength = 10;
  if (scenario.sources.empty()) {
    root["sources"].warn("there is no source, so every field stays zero");
  } else {
    const double wavelength = make_physics(scenario)->shortest_wavelength(scenario.band.high);
    const double cells = wavelength / scenario.grid.coarsest_spacing();
    if (cells < kFewestCellsPerWavelength) {
      root["grid"]["spacing"].warn(fmt::format(
          "only {:.3g} cells per wavelength at {} in the slowest material, so waves will lag and spread; a "
          "spacing of {} gives {}",
          std::floor(cells * 100) / 100, with_prefix(scenario.band.high, "Hz"),
          with_prefix(0.9995 * wavelength / kFewestCellsPerWavelength, "m"), kFewestCellsPerWavelength));
    }
  }

  for (std::size_t n = 0; n < scenario.geometry.size(); ++n) {
    const Solid& solid = scenario.geometry[n];
    if (touches_grid(scenario, solid)) continue;
    root["geometry"][n].warn(
        fmt::format("this shape touches no cell, so it has no effect; check its position and units{}",
                    scenario.materials[solid.material].perfect_conductor
                        ? ", and that thin metal lies on a plane of nodes"
                        : ""));
  }

  for (std::size_t n = 0; n < scenario.monitors.size(); ++n) {
    if (scenario.monitors[n].every <= scenario.steps) continue;
    root["monitors"][n]["every"].warn(fmt::format(
        "the run has only {}, so this records nothing but the empty start", counted(scenario.steps, "step")));
  }
}

}  // namespace undula
