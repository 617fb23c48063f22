#pragma once

#include <exception>

#include "solvers/core/vector.hpp"

namespace undula {

/// Calls `work` for each number under `count`, on all the threads, and throws what any has thrown.
template <class Work>
void share_out(Index count, const Work& work) {
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic)
  for (Index n = 0; n < count; ++n) {
    try {
      work(n);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace undula
