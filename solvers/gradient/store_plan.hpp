#pragma once

#include "solvers/gradient/history.hpp"

namespace undula {

/// Whether the histories must be transformed; see CrossSpectra.
inline bool needs_spectra(const Physics& physics) {
  const Stepping& stepping = physics.stepping();
  return stepping.is_own_adjoint() && (stepping.poles > 0 || stepping.weights.mechanisms > 0);
}

/// The bytes that the fields of some shots take while a gradient is worked out.
struct StoreSize {
  /// `shots` are stepped abreast.
  StoreSize(const Scenario& scenario, const Physics& physics, const Sensitivity& sensitivity,
            std::uint32_t idle_slots, int shots);

  double of(Index points, Index rows) const {
    return static_cast<double>(round_up(points, kInHistoryBlock)) *
           (for_row * static_cast<double>(rows) + for_point);
  }

  double for_row = 0;  ///< At each point.
  double for_point = 0;
};

/// How the forward fields are made to fit in memory.
struct StorePlan {
  /// Both runs are made again for each. Every rank has as many.
  std::vector<HistoryShape> slabs;
  /// The adjoint takes the history a stage at a time, from its end. Each stage but the last is stepped again,
  /// from a bookmark. So any number of them costs less than one more run.
  int stages = 1;
};

/// For a history that has the rows for all of a run. Throws InputError if nothing fits in the room, which is
/// in bytes. All ranks call it together.
StorePlan plan_store(const Context& context, const HistoryShape& whole, const StoreSize& size,
                     double bytes_of_bookmarks, double room);

}  // namespace undula
