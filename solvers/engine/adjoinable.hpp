#pragma once

#include <array>
#include <cstdint>

#include "solvers/engine/simulation.hpp"
#include "solvers/engine/sources/source_terms.hpp"
#include "solvers/engine/state/bookmark.hpp"
#include "solvers/engine/step_watcher.hpp"

namespace undula {

/// What a gradient needs of a simulation. Every one that make_simulation() gives is this, in its precision.
template <class Real>
class Adjoinable : public Simulation, public Observable<Real> {
 public:
  virtual const StateLayout& state_layout() const = 0;
  /// As that lays it out.
  virtual Real* state() = 0;
  /// See Sweep::idle_fields.
  virtual std::uint32_t idle_slots() const = 0;
  /// They last until the next beginning or stop_monitoring().
  virtual const Monitor& monitor(std::size_t number) const = 0;

  /// The watcher looks until the next beginning, and must last as long as steps are taken.
  virtual void attach(StepWatcher& watcher) = 0;
  /// After finish(), so that coast() can go on.
  virtual void stop_monitoring() = 0;
  /// As begin() does, but for coast() alone.
  virtual void begin_again(Index shot) = 0;
  /// The same with other sources: those before the kernels, and those after.
  virtual void begin_adjoint(std::array<SourceTerms<Real>, 2> sources) = 0;

  /// The bookmark's state must be as large as the layout's. Its step is left to the caller.
  virtual void save(Bookmark<Real>& bookmark) const = 0;
  /// Just after one of those two beginnings, goes to where a run that began alike was saved.
  virtual void restore(const Bookmark<Real>& bookmark) = 0;
};

}  // namespace undula
