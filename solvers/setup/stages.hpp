#pragma once

#include "solvers/core/scenario/mode_table.hpp"
#include "solvers/setup/draft.hpp"

// The stages of build_scenario(), in their order.
namespace undula {

/// Writes plain spacings into a description that asks for automatic or finer ones.
void resolve_spacing(Draft& draft, Origin& origin);
void resolve_grid(Draft& draft);
void resolve_medium(Draft& draft);
/// Loads and ports.
void resolve_circuits(Draft& draft);
void resolve_sources(Draft& draft);
/// It widens the band of the sources.
void resolve_initial(Draft& draft);
void resolve_survey(Draft& draft);
/// For Purpose::modes: widens the band to their frequencies, and leaves out what concerns a run.
void prepare_for_modes(Draft& draft);
/// What materials need of the band: loss tangents, and metals at radio frequencies. Also the thickness of
/// sheets.
void resolve_losses(Draft& draft);
void resolve_conductors(Draft& draft);
/// See FirstRun::time_step.
void resolve_time(Draft& draft, double first_time_step);
void find_dipoles_at_faces(Draft& draft);
/// What sources need of the medium and the time step: their waves, and the ports' modes.
void resolve_waves(Draft& draft);
/// Takes the place of all that follows, for Purpose::modes.
std::vector<ModeTable> tabulate_modes(Draft& draft);
/// See FirstRun::steps.
void resolve_monitors(Draft& draft, Index first_steps);
/// The keys of `insitu` that a snapshot has not.
void resolve_pipeline(Draft& draft);
/// Warns of what is doubtful in a job whose keys are all sound, and refuses what would give wrong numbers.
void advise(const Draft& draft);
/// The same for sources and probes that lie in a fluid or in vacuum.
void advise_on_matter(const Draft& draft);
/// The terms of the objective, if there is a `gradient`.
void resolve_objective(Draft& draft);
/// Checks that a job without errors has the mirrors that it declares, and leaves only the part above them.
void resolve_symmetry(Draft& draft);
/// The keys that a gradient is taken by, on the grid that is stepped.
void resolve_gradient_keys(Draft& draft);

}  // namespace undula
