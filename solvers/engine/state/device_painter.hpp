#pragma once

#include "solvers/backends/buffer.hpp"
#include "solvers/physics/physics.hpp"

// The painting that a back end does by itself. The first two are for a physics that has a NodeRule.
namespace undula {

/// What paint_dense() gives.
template <class Real>
Buffer<Real> paint_dense_on(Backend& backend, const Scenario& scenario, const Physics& physics,
                            const Layout& layout);

/// The packs of the one coefficient, of which each run has its own.
template <class Real>
Buffer<Real> paint_runs_on(Backend& backend, const Scenario& scenario, const Physics& physics,
                           const Layout& layout);

/// Points a run at the pack of the row or plane before it, where they are equal. A model goes on unchanged
/// through the absorbing layers, and many are layered or extruded; kernels then read less.
template <class Real>
void share_repeated_packs(const Layout& layout, const Buffer<Real>& packs, Index pack_size,
                          Buffer<std::uint32_t>& pack_of_run);

}  // namespace undula
