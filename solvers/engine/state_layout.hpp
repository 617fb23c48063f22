#pragma once

#include <vector>

#include "solvers/physics/physics.hpp"

namespace undula {

/// The memory of the absorbing layers across one storage axis; see SweepAxis.
struct LayerStorage {
  int low_end = 0;
  int high_begin = 0;
  Index start = 0;
  Index size = 0;  ///< Of one array.
  Index3 stride{};
};

/// Where everything that changes from step to step lies in one rank's state buffer.
struct StateLayout {
  StateLayout(const Grid& grid, const Physics& physics, const Box& stored, int granule);

  Layout field;
  std::array<LayerStorage, 3> layers;
  /// Every array, by global index: the fields by slot, then the layers' memory. Nothing else need
  /// be exchanged or saved.
  std::vector<ArrayView> arrays;
  std::vector<int> memory_of_array;  ///< Which of the layers' memories each one is; -1 for a field.
  Index size = 0;

  /// The arrays that a phase changes.
  std::vector<ArrayView> changed_by(const Phase& phase) const;
};

}  // namespace undula
