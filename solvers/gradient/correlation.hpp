#pragma once

#include "solvers/engine/adjoinable.hpp"
#include "solvers/gradient/coefficient_slopes.hpp"
#include "solvers/gradient/history.hpp"
#include "solvers/gradient/point_coefficients.hpp"
#include "solvers/gradient/symmetric_form.hpp"

namespace undula {

/// What a correlation works with. All of it must outlive that.
struct CorrelationSetting {
  const Context& context;
  const Sensitivity& sensitivity;
  const SymmetricForm& form;
  const PointCoefficients& coefficients;
};

/// Sums the products of forward and adjoint fields over the steps and the shots, in the back end's memory.
/// The medium is the same in every shot, so what it does to those sums need be worked out only once.
template <class Real>
class Correlation {
 public:
  virtual ~Correlation() = default;

  /// For one more track, with its fields and the history of its forward run. Both must outlive this.
  virtual void add_track(Adjoinable<Real>& fields, History<Real>& forward) = 0;

  /// Returns what must watch an adjoint run that begins at a forward step, and was divided by `scale`.
  virtual StepWatcher& begin_adjoint(int track, Index last_step, double scale) = 0;
  /// It may spoil the forward history.
  virtual void end_adjoint(int /*track*/) {}

  /// Adds all the sums to the slopes, and starts afresh.
  virtual void empty_into(CoefficientSlopes& slopes) = 0;
};

}  // namespace undula
