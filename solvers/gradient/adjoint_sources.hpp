#pragma once

#include <array>

#include "solvers/engine/sources/source_terms.hpp"
#include "solvers/gradient/point_coefficients.hpp"
#include "solvers/gradient/signal_tables.hpp"

namespace undula {

/// The sources of an adjoint run: a pullback, backwards in time.
template <class Real>
struct AdjointSources {
  std::array<SourceTerms<Real>, 2> terms;  ///< Before the kernels, and after.
  Index last_step = 0;                     ///< The step that has become the first.
  /// They were divided by this, to keep the fields well within range. It is zero if they drive nothing.
  double scale = 0;
};

/// What is needed to make them. All of it must outlive this.
struct AdjointSourceMaker {
  const Context& context;
  const Sensitivity& sensitivity;
  const SymmetricForm& form;
  const PointCoefficients& coefficients;
  const Thinning& thinning;

  /// `last_step` is the last that the pullback has, on any rank. All ranks call it together.
  template <class Real>
  AdjointSources<Real> make(Pullback pullback, Index last_step, const StateLayout& layout,
                            SignalTables<Real>& tables) const;
};

}  // namespace undula
