#pragma once

#include <memory>

#include "solvers/monitors/monitor.hpp"

namespace undula {

/// A job being stepped. All ranks make the same calls.
class Simulation {
 public:
  virtual ~Simulation() = default;

  /// The steps taken so far.
  virtual Index step() const = 0;
  /// The sources that drive nothing, because they lie on or in a conductor.
  virtual std::vector<int> idle_sources() const = 0;

  /// Throws AgreedError if the fields blow up.
  virtual void advance(Index steps) = 0;
  /// Hands the records that are complete to the sink.
  virtual void flush() = 0;
  /// Records the step that was reached, and flushes. No step may follow.
  virtual void finish() = 0;
};

/// Paints the medium and allocates the fields. Nothing is appended to the sink until the first step.
/// `in_place` holds one copy of the fields instead of two; the CPU always does.
std::unique_ptr<Simulation> start_simulation(const Job& job, bool in_place, Sink& sink);

}  // namespace undula
