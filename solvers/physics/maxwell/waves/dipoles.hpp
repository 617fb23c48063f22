#pragma once

#include <span>

#include "solvers/physics/maxwell/waves/grid_waves.hpp"

namespace undula::maxwell {

struct Dipole {
  Vec3 position{};
  Vec3 direction{};
  bool magnetic = false;
  Complex moment;  ///< Of its current.
};

/// What some dipoles would give off together in an endless grid of one clear substance, whose cells are those
/// around the first. It has the errors that the grid's own dipoles have, so those cancel in a ratio.
double unbounded_power(const Grid& grid, const Substance& substance, double frequency, double time_step,
                       std::span<const Dipole> dipoles);

}  // namespace undula::maxwell
