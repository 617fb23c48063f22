#pragma once

#include "solvers/physics/elastic/anisotropic_schemes.hpp"

namespace undula {
struct PhysicsDescriptor;
}

namespace undula::elastic {

const PhysicsDescriptor& descriptor();

using Schemes =
    InstancesOf<ElasticScheme, ElasticScheme<2, MediumForm::dense_relaxing>, OrthotropicScheme<2, false>,
                OrthotropicScheme<4, false>, OrthotropicScheme<2, true>, OrthotropicScheme<4, true>,
                TiltScheme<2>, TiltScheme<4>>;

}  // namespace undula::elastic
