#pragma once

#include "solvers/engine/boundaries/cut_energy.hpp"
#include "solvers/engine/boundaries/cut_steps.hpp"
#include "solvers/engine/state/pole_state.hpp"

namespace undula {

/// All that follows from a domain on one rank, in the back end's memory: the coefficients of a step, and what
/// amends it at surfaces. Shots share it, and so do runs with equal domains.
template <class Real>
class PaintedMedium {
 public:
  /// Paints one, unless the job has it from its last run. It does not communicate.
  static std::shared_ptr<const PaintedMedium> of(const Context& context, const StateLayout& layout);

  PaintedMedium(const Context& context, const StateLayout& layout);

  /// Null if there are none.
  const CutSurfaces* cuts() const { return cuts_.get(); }
  const CutSteps<Real>& cut_steps() const { return cut_steps_; }
  const CutEnergy<Real>& cut_energy() const { return cut_energy_; }
  /// None unless the scheme is dispersive.
  const std::optional<PoleRuns>& poles() const { return poles_; }

  /// Tells a kernel where the coefficients are.
  void describe(Sweep<Real>& sweep) const;

 private:
  Context own_context(const Context& context) const;
  void paint_coefficients(Backend& backend, const Layout& layout);

  /// It has only a domain, so nothing here can come to depend on the sources or the monitors.
  Scenario scenario_;
  std::unique_ptr<Physics> physics_;
  std::shared_ptr<const CutSurfaces> cuts_;
  CutSteps<Real> cut_steps_;
  CutEnergy<Real> cut_energy_;
  Buffer<std::uint32_t> pack_of_run_;  ///< Empty if the coefficients are dense.
  Buffer<Real> coefficients_;
  int pack_size_ = 0;
  CommonPacks<Real> common_packs_;
  std::optional<PoleRuns> poles_;
};

}  // namespace undula
