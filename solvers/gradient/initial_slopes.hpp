#pragma once

#include <vector>

#include "solvers/backends/buffer.hpp"
#include "solvers/engine/step_watcher.hpp"
#include "solvers/gradient/point_coefficients.hpp"
#include "solvers/gradient/symmetric_form.hpp"

namespace undula {

/// Reads the derivative by an initial pressure off the last steps of an adjoint run.
///
/// A pressure that appears at once is a source of volume, divided by the modulus. So its derivative is the
/// adjoint's strain, and a start at rest is the mean of two such pressures that appear a step or two apart.
template <class Real>
class InitialSlopes final : public StepWatcher {
 public:
  /// `last_step` is that of the adjoint run which stands for the start. The fields must outlive it.
  InitialSlopes(const Context& context, const Observable<Real>& fields, Index last_step);

  bool needs_fields_at(Index step) const override { return step >= last_step_ - 1; }
  void look(Index step, Moment moment) override;

  /// Once the run has ended, adds the derivatives by the pressure at the nodes of a box, times a scale.
  void add_to(std::span<double> slopes, const Box& nodes, double scale, const Sensitivity& sensitivity,
              const SymmetricForm& form, const PointCoefficients& coefficients) const;

 private:
  Context context_;
  const Observable<Real>& fields_;
  Index last_step_;
  std::vector<Buffer<Real>> sums_;  ///< Of the pressure over those moments, and then of each mechanism.
};

/// Takes such derivatives on to each sample of the initial pressure, with x fastest.
std::vector<double> slopes_by_initial_samples(const Scenario& scenario, std::span<const double> slopes,
                                              const Box& nodes);

}  // namespace undula
