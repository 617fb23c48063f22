#pragma once

#include <span>
#include <vector>

#include "solvers/backends/box_copies.hpp"
#include "solvers/parallel/communicator.hpp"
#include "solvers/parallel/decomposition.hpp"

namespace undula {

/// Refreshes the halo of some arrays of a rank's state, with one message to each neighbour across
/// a face, an edge or a corner. Across a periodic wall a rank may be its own neighbour.
template <class Real>
class HaloExchange {
 public:
  HaloExchange(Backend& backend, Communicator communicator, const Decomposition& decomposition, Frame frame,
               std::span<const ArrayView> arrays);

  void refresh(Real* state);

 private:
  /// The messages in one direction, one after another in a buffer.
  struct Traffic {
    BoxCopies copies;
    Buffer<Real> packed;
    Buffer<Real> staged;  ///< The host's copy, if MPI cannot read `packed`.
    std::vector<Message> messages;
  };

  Backend& backend_;
  Communicator communicator_;
  BoxCopies wrapped_;
  Traffic outgoing_;
  Traffic incoming_;
};

}  // namespace undula
