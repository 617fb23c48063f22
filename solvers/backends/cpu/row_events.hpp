#pragma once

#include "solvers/backends/sweep.hpp"

// What a skewed pass does to rows besides updating them: all that tasks do between single steps.
namespace undula {

/// The rows [first, end) of a plane.
struct Rows {
  int first = 0;
  int end = 0;
  int plane = 0;
};

/// Applies the layers' friction and the early sources.
template <class Real>
void before_step(const Sweep<Real>& sweep, const Rows& rows, int step);

/// Brings the walls' images up to date; after phase 1 also adds the late sources, and taps the fields.
template <class Real>
void after_phase(const Sweep<Real>& sweep, const Rows& rows, int step, int phase);

}  // namespace undula
