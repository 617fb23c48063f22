#include "solvers/setup/build_scenario.hpp"

#include <algorithm>

#include "solvers/core/text/characters.hpp"
#include "solvers/setup/drive/layered_waves.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {

BuiltScenario build_scenario(Description& description, Origin& origin, const Files& files, Reuse& reuse,
                             const Communicator& communicator, const FirstRun& first, Purpose purpose) {
  BuiltScenario built;
  Scenario& scenario = built.scenario;
  const PhysicsDescriptor& physics = *description.physics;
  scenario.physics = &physics;
  scenario.precision = description.precision;
  scenario.numerics_version = first.numerics_version;
  scenario.varies_density =
      description.gradient && std::ranges::any_of(description.gradient->by, [](const std::string& key) {
        return folded(key).ends_with(".density") || folded(key).ends_with(".density.file");
      });
  Draft draft{description,     Cursor(origin),        files,  communicator, reuse, scenario,
              built.checksums, built.entry_of_source, purpose};

  const bool lists_modes = purpose == Purpose::modes || (description.modes && description.sources.empty());
  if (lists_modes && purpose == Purpose::run)
    draft.root["modes"].error(
        "modes: this config has no source, so there is nothing to run; use 'undula modes'");
  resolve_spacing(draft, origin);
  resolve_grid(draft);
  resolve_medium(draft);
  resolve_circuits(draft);
  resolve_sources(draft);
  resolve_initial(draft);
  resolve_survey(draft);
  if (lists_modes) prepare_for_modes(draft);
  resolve_losses(draft);
  resolve_conductors(draft);
  if (draft.grid_known && draft.materials_known && physics.survey_walls != nullptr)
    physics.survey_walls(scenario);
  resolve_time(draft, first.time_step);
  if (lists_modes) {
    origin.throw_errors();
    built.modes = tabulate_modes(draft);
    origin.throw_errors();
    return built;
  }
  find_dipoles_at_faces(draft);
  if (draft.medium_known() && draft.sources_known && scenario.numerics_version > 1)
    physics.choose_layers(scenario);
  resolve_waves(draft);
  built.first_steps = first.steps > 0 ? first.steps : (scenario.guessed_steps ? 0 : scenario.steps);
  resolve_monitors(draft, built.first_steps);
  origin.throw_errors();

  advise(draft);
  advise_on_matter(draft);
  resolve_objective(draft);
  origin.throw_errors();

  resolve_symmetry(draft);
  resolve_gradient_keys(draft);
  refuse_gradients_by_layers(draft);
  origin.throw_errors();
  return built;
}

}  // namespace undula
