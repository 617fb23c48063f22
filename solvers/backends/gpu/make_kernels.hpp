#pragma once

#include <memory>

#include "solvers/backends/backend.hpp"

namespace undula::gpu {

/// Defined in gpu_kernels.cuh. The back end must be one that open_backend() returned.
template <class Scheme, class Real>
std::unique_ptr<Kernels<Real>> make_kernels(Backend& backend);

}  // namespace undula::gpu
