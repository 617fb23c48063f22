#pragma once

#include <span>
#include <vector>

#include "solvers/backends/buffer.hpp"
#include "solvers/parallel/communicator.hpp"
#include "solvers/parallel/decomposition.hpp"

namespace undula {

/// Refreshes the halo of every array of a rank's state, with one message to each neighbour across
/// a face, an edge or a corner. Across a periodic wall a rank may be its own neighbour.
template <class Real>
class HaloExchange {
 public:
  HaloExchange(Backend& backend, Communicator communicator, const Decomposition& decomposition, Frame frame,
               std::span<const ArrayView> arrays);

  void refresh(Real* state);

 private:
  /// Boxes to move, held where the back end can read them.
  struct Copies {
    Copies() = default;
    Copies(Backend& backend, const std::vector<BoxCopy>& list);
    CopyBoxes<Real> between(const Real* source, Real* target) const {
      return {boxes.size(), boxes.data(), largest, source, target};
    }
    Buffer<BoxCopy> boxes;
    Index largest = 0;
  };

  /// The messages in one direction, one after another in a buffer.
  struct Traffic {
    Copies copies;
    Buffer<Real> packed;
    Buffer<Real> staged;  ///< The host's copy, if MPI cannot read `packed`.
    std::vector<Message> messages;
  };

  Backend& backend_;
  Communicator communicator_;
  Copies wrapped_;
  Traffic outgoing_;
  Traffic incoming_;
};

}  // namespace undula
