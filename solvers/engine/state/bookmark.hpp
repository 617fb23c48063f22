#pragma once

#include "solvers/backends/buffer.hpp"

namespace undula {

/// A rank's fields and its layers' memory at some step, in the back end's memory. It holds no poles.
template <class Real>
struct Bookmark {
  Buffer<Real> state;
  Index step = 0;
  bool fields_swapped = false;
};

}  // namespace undula
