#pragma once

#include "io/hdf5/results_parts.hpp"
#include "job/observer.hpp"
#include "solvers/core/gradient.hpp"
#include "solvers/monitors/sink.hpp"

namespace undula {

/// Keeps what a run has done. All but the records may be let go, as they are when there is no folder. All
/// ranks make the same calls.
class Keeper {
 public:
  virtual ~Keeper() = default;

  /// Returns where the shot's records go.
  virtual Sink& begin_shot(Index shot) = 0;
  /// Once the step from which the shot goes on is known.
  virtual void before_stepping(Index /*shot*/, Index /*step*/) {}
  /// It is kept with the next commit, and is of the shots that are finished then.
  virtual void take_gradient(const Gradient& /*gradient*/) {}
  /// Whether commit() does anything.
  virtual bool commits() const { return false; }
  /// Makes the records so far safe from a kill.
  virtual void commit(Index /*finished_shots*/, const Endings& /*endings*/) {}
  /// The same, with the state of the shots that follow the finished ones.
  virtual void write_checkpoint(Index /*finished_shots*/, const Endings& /*endings*/) {}

  virtual StopCause stop_asked_for() const { return StopCause::none; }
  /// How long it is likely to take, at most, to keep a run that stops.
  virtual double seconds_to_stop() const { return 0; }
};

}  // namespace undula
