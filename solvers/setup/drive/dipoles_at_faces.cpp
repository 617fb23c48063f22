#include <algorithm>

#include "solvers/physics/maxwell/media/slanted_faces.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {

// The others are left out, so that moving one does not call for painting the medium again.
void find_dipoles_at_faces(Draft& draft) {
  Scenario& scenario = draft.scenario;
  if (!scenario.physics->is_electromagnetic() || !draft.medium_known() || !draft.sources_known ||
      !maxwell::SlantedFaces(scenario).is_present())
    return;
  const Grid& grid = scenario.grid;
  const Scene scene(scenario);
  const auto is_slanted = [](const Scene::Item& item) { return may_be_slanted(*item.solid); };
  for (const Source& source : scenario.sources) {
    if (source.wave || source.port || source.excitation != Excitation::electric_current ||
        source.region.min != source.region.max)
      continue;
    for (Index shot = 0; shot < scenario.runs(); ++shot) {
      const Vec3 position = source.region.min + scenario.shift_of(shot);
      const Box points =
          grid.nodes_in({position, position}).grown(maxwell::SlantedFaces::kCellsAroundDipole + 1);
      if (std::ranges::any_of(scene.around(points).items(), is_slanted))
        scenario.dipoles_at_faces.push_back(position);
    }
  }
}

}  // namespace undula
