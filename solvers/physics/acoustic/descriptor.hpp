#pragma once

#include "solvers/physics/acoustic/acoustic_schemes.hpp"
#include "solvers/physics/acoustic/anisotropic_adjoint.hpp"
#include "solvers/physics/acoustic/nonlinear_scheme.hpp"

namespace undula {
struct PhysicsDescriptor;
}

namespace undula::acoustic {

const PhysicsDescriptor& descriptor();

using Schemes = InstancesOf<VelocityScheme, PressureScheme<2>, PressureScheme<4>, NonlinearScheme,
                            AnisotropicScheme, AnisotropicAdjoint>;

}  // namespace undula::acoustic
