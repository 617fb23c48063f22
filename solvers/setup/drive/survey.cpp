#include <map>

#include <fmt/format.h>

#include "solvers/core/errors.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/numerics/space/aperture.hpp"
#include "solvers/setup/places.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

/// What of a source must stay in the grid as it moves; a sheet is cut off instead.
Region extent_of(const Source& source, const Grid& grid) {
  const Vec3 middle = source.region.center();
  return source.aperture ? bounds_of(*source.aperture, middle, grid) : Region{middle, middle};
}

}  // namespace

void resolve_survey(Draft& draft) {
  Scenario& scenario = draft.scenario;
  const Cursor at = draft.root["survey"];
  if (!draft.description.survey || !at.given()) return;
  SurveyEntry& given = *draft.description.survey;
  if (given.ways() + (given.segy ? 1 : 0) != 1)
    return at.error("a survey needs exactly one of 'positions', 'line', 'grid', 'table' and 'segy'");
  if (given.segy && given.under_terrain.value_or(false))
    return at["under_terrain"].error("under_terrain: SEG-Y gives its shots their elevations; remove this");
  if (draft.description.sources.empty())
    return at.error("a survey moves the sources, but there are none; add one");
  const auto is_fixed = [](const Source& source) {
    return source.excitation == Excitation::wave || source.port;
  };
  if (std::ranges::any_of(scenario.sources, is_fixed))
    return at.error(
        "a survey cannot move a plane wave, a beam, a mode or a port; run the job once for each place "
        "instead");

  std::vector<Shot> shots;
  for (const Vec3& position : points_in_grid(draft, at, given)) shots.push_back({position, {}});
  if (given.segy && draft.extent_known)
    read_file(draft, at["segy"], *given.segy,
              [&] { shots = draft.files.read_shots(*given.segy, scenario.grid); });
  if (!draft.sources_known || !draft.extent_known) return;
  scenario.shots = std::move(shots);

  Region all = extent_of(scenario.sources.front(), scenario.grid);
  for (const Source& source : scenario.sources) all = all.joined(extent_of(source, scenario.grid));
  for (Index shot = 0; shot < std::ssize(scenario.shots); ++shot) {
    for (const Vec3& corner : {all.min, all.max}) {
      position_in_grid(draft, at, corner + scenario.shift_of(shot),
                       fmt::format("in shot {} a corner of the box around the sources,", shot));
    }
  }
}

}  // namespace undula
