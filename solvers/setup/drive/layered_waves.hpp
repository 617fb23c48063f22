#pragma once

#include "solvers/setup/draft.hpp"

namespace undula {

/// A plane wave with the layers that the nodes of its faces lie in, if they can light those. It then comes
/// from the outermost material, and through the face of its box on that side. If an axis is given, they must
/// lie across that.
std::optional<PlaneWave> wave_in_layers(const Scenario& scenario, const Source& source, const Wave& wave,
                                        PlaneWave plain, std::span<const Box> faces, std::optional<int> axis);

/// The same where the only layers are cells of several sizes, or an absorbing one, in a material. Shapes stay
/// what scatters the wave.
std::optional<PlaneWave> wave_in_bare_layers(const Scenario& scenario, const Source& source, const Wave& wave,
                                             const PlaneWave& plain, int material, int axis);

/// Finds how long the layers of a source's wave ring. It takes the wave away after an error.
void find_ringing(const Scenario& scenario, const Cursor& at, Source& source);

/// A wave changes with its layers, even with those that its box does not reach, and there is no gradient of
/// that.
void refuse_gradients_by_layers(const Draft& draft);

}  // namespace undula
