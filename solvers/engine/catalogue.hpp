#pragma once

#include <memory>

#include "solvers/backends/backend.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

/// Those of the scheme that a physics has adopted. This is the one place where physics and back ends meet.
template <class Real>
std::unique_ptr<Kernels<Real>> make_kernels(const Physics& physics, Backend& backend);
/// Null if the scheme is its own adjoint.
template <class Real>
std::unique_ptr<Kernels<Real>> make_adjoint_kernels(const Physics& physics, Backend& backend);

}  // namespace undula
