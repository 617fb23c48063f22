#pragma once

#include <memory>

#include "solvers/backends/backend.hpp"
#include "solvers/physics/physics.hpp"

// The table of physics by back end. A new physics adds a line to each function in catalogue.cpp.
namespace undula {

/// It refers to the scenario, which must outlive it.
std::unique_ptr<Physics> make_physics(const Scenario& scenario);

template <class Real>
std::unique_ptr<Kernels<Real>> make_kernels(PhysicsKind kind, const Physics& physics, Backend& backend);

}  // namespace undula
