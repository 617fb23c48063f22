#pragma once

#include <algorithm>
#include <optional>

#include "solvers/core/scenario/scenario.hpp"
#include "solvers/numerics/space/absorbing_layer.hpp"
#include "solvers/physics/maxwell/media/dielectric.hpp"
#include "solvers/physics/maxwell/waves/grid_waves.hpp"

namespace undula {

/// Flat layers that fill the grid, as the points of a column across them see them.
struct Stack {
  /// A node, and the cell above it.
  struct Level {
    // Each is along the layers, and then across them. Metal has no dielectric.
    std::array<std::optional<maxwell::Dielectric>, 2> dielectric;
    std::array<maxwell::Permeability, 2> permeability;

    bool operator==(const Level&) const = default;
  };

  int axis = 0;
  Axis along;                 ///< Of the whole grid.
  std::vector<Level> levels;  ///< From the first node of the absorbing layers to their last.
  /// What lies beyond each end, if that is one isotropic material which waves can enter.
  std::array<std::optional<int>, 2> outermost;
  /// The first node from each end at which the medium changes.
  std::array<Index, 2> first_change{};

  /// Otherwise it is one material, and has no wall.
  bool reflects() const { return !outermost[kLow] || !outermost[kHigh] || first_change[kLow] < along.cells; }

  const Level& at(Index node) const {
    return levels[std::clamp<Index>(node - along.first_node(), 0, std::ssize(levels) - 1)];
  }
};

namespace maxwell {

/// The layers across an axis: the background, and the boxes that span the grid along both the others. There
/// are none if any other shape comes within half a cell of some nodes, or if a layer's material varies along
/// it.
Shared<Stack> stack_around(const Scenario& scenario, int axis, std::span<const Box> nodes);

/// A plane wave with all that a stack reflects and refracts of it, as the stepped equations have them. Along
/// the layers every field varies as the wave does, which leaves a ladder of impedances for each polarization.
class StackWave {
 public:
  /// The way that the wave takes.
  struct Course {
    Side from = kHigh;
    Index first = 0;                 ///< The node at which it is given. Nothing before that may reflect it.
    Index last = 0;                  ///< From this node on the medium goes on for ever,
    std::optional<Boundary> wall{};  ///< unless it ends there.
  };

  /// To the wall at the other end of the grid, or just past its face.
  static Course course_through(const Stack& stack, Side from, Index first);

  /// `seen` is the wave vector along the layers, as differences see it, and `electric` the E that comes in.
  /// If there are `layers`, the differences in the absorbing ones are stretched as they are in the steps.
  StackWave(const Stack& stack, const Course& course, double frequency, double time_step, const Vec3& seen,
            const Complex3& electric, const LayerTuning* layers = nullptr);

  /// One of E and H at a point of the stack's axis. It is zero from a cell before the course, and after its
  /// end.
  Complex field_at(int field, Index point) const {
    return point < lowest_ || point - lowest_ >= std::ssize(fields_) ? 0 : fields_[point - lowest_][field];
  }

 private:
  Index lowest_;
  std::vector<std::array<Complex, 6>> fields_;
};

}  // namespace maxwell

}  // namespace undula
