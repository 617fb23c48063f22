#pragma once

#include <memory>
#include <stdexcept>

#include "solvers/backends/buffer.hpp"
#include "solvers/core/archive.hpp"
#include "solvers/core/reuse.hpp"
#include "solvers/monitors/sink.hpp"
#include "solvers/numerics/signals/transform_error.hpp"
#include "solvers/parallel/communicator.hpp"
#include "solvers/parallel/decomposition.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

/// What the engine knows of a job on this rank. It is settled before any field is allocated, and outlives the
/// simulation.
struct Context {
  const Scenario& scenario;
  const Physics& physics;
  const Decomposition& decomposition;
  const Communicator& communicator;
  Backend& backend;
  Reuse* reuse = nullptr;             ///< Null unless the job may be run again.
  const CutSurfaces* cuts = nullptr;  ///< The simulation adds its own, if the medium has any.
  std::shared_ptr<Reuse> among_shots = std::make_shared<Reuse>();  ///< It lasts for one run.
};

/// What monitors may ask of a running simulation.
template <class Real>
class Observable {
 public:
  /// The energy is the sum of this many terms.
  static constexpr int kEnergyTerms = 3;

  virtual ~Observable() = default;

  virtual const Layout& layout() const = 0;
  /// A field's array as it is now, with its halo fresh.
  virtual const Real* field(int slot) const = 0;
  /// Leaves this rank's terms in device memory, in units of half a cell's volume times dt / h.
  /// They are those of the fields' real part, unless the imaginary one is asked for.
  virtual void measure_energy(double* terms, bool imaginary) = 0;
};

/// What a probe has seen so far, at those of its points that have seen more than rounding errors.
struct TraceLevels {
  double faintest = 0;   ///< The least of their peaks, as a share of the grid's; 0 if any point has not.
  double last_loud = 0;  ///< When any was last above `until_decayed` of its own peak, in seconds.
};

class Pullback;
class Ringing;

/// By variable: the derivative of an objective by each of a shot's values, laid out as they are. For a
/// complex value it is that by the real part, and then that by the imaginary one. A variable may have null.
using Cotangents = std::vector<std::shared_ptr<const Buffer<double>>>;

/// A quantity, a region and a schedule. All ranks make the same calls.
class Monitor {
 public:
  virtual ~Monitor() = default;

  /// Agrees with the other ranks on how to buffer, and declares the series to the sink.
  virtual void connect(Sink& sink) = 0;

  /// Whether observe() or complete() reads the fields when they are those of a step.
  virtual bool looks_at(Index step) const = 0;
  /// Adds the runs that it reads on this rank; see run_of(). One that reads everything is not asked.
  virtual void list_runs(std::vector<Index>& /*runs*/) const {}

  /// Starts the record of a step, if one is due.
  virtual void observe(Index step) = 0;
  /// Takes the place of observe() at the step where a shot ends.
  virtual void observe_last(Index step) { observe(step); }
  /// Whether that record also needs the fields of the next step.
  virtual bool waiting() const { return false; }
  /// Ends such a record. It is called before the next step is observed.
  virtual void complete() {}

  /// If it has transforms of a pulse, fills in their sums before a step is observed, and what each frequency
  /// is to be multiplied by.
  virtual void read_transforms(TransformReading& /*reading*/, Yardstick& /*yardstick*/) {}
  /// If it has such transforms: what can end them before the fields have rung down, and how far they may then
  /// be out if they end with a reading that it has just filled in.
  virtual Ringing* ringing() { return nullptr; }
  virtual double try_closing(const TransformReading& /*reading*/, const Yardstick& /*yardstick*/) {
    return kInfinity;
  }

  /// If it is a probe in a job that ends by decay. It takes the grid's peaks, by FieldInfo::at_half_steps.
  virtual std::optional<TraceLevels> trace_levels(const std::array<double, 2>& /*peaks*/) { return {}; }

  /// How many steps past a shot's last one it would like to observe.
  virtual Index steps_beyond(Index /*last_step*/) const { return 0; }

  /// Hands all complete records to the sink.
  virtual void flush() = 0;
  /// The same, and all that needs the whole run, once that has been taken.
  virtual void finish() { flush(); }
  /// After that, adds the transpose of all that it has made of the fields, in a shot that ended at a step.
  /// Set-up refuses a gradient of the monitors that have none.
  virtual void pull_back(const Cotangents& /*cotangents*/, Index /*last_step*/,
                         Pullback& /*pullback*/) const {
    throw std::logic_error("this monitor has no gradient");
  }

  /// Saves or loads all that it remembers just after a flush(), under names that start with `name`. The
  /// step is yet to be observed.
  virtual void keep_state(Archive& archive, const std::string& name, Index step) = 0;
};

}  // namespace undula
