#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solvers/backends/box_copies.hpp"
#include "solvers/parallel/decomposition.hpp"
#include "solvers/parallel/gpu_aware.hpp"
#include "solvers/parallel/standing_messages.hpp"

namespace undula {

/// Refreshes the halo of some arrays of a rank's state, with one message to each neighbour across
/// a face, an edge or a corner. Across a periodic wall a rank may be its own neighbour.
template <class Real>
class HaloExchange {
 public:
  HaloExchange(Backend& backend, HaloRoute route, const Communicator& communicator,
               const Decomposition& decomposition, Frame frame, std::span<const ArrayView> arrays);

  void refresh(Real* state);

 private:
  /// The messages in one direction, one after another in a buffer.
  struct Traffic {
    BoxCopies copies;
    Buffer<Real> packed;
    Buffer<Real> staged;  ///< The host's copy, if MPI is not handed `packed`.
    StandingMessages messages;
  };

  Backend& backend_;
  bool staged_;
  BoxCopies wrapped_;
  std::optional<Traffic> outgoing_;  ///< Both or neither.
  std::optional<Traffic> incoming_;
};

}  // namespace undula
