#pragma once

#include "solvers/physics/elastic/orthotropic_scheme.hpp"
#include "solvers/physics/elastic/tilted_schemes.hpp"

namespace undula {
struct PhysicsDescriptor;
}

namespace undula::elastic {

const PhysicsDescriptor& descriptor();

using Schemes =
    InstancesOf<ElasticScheme, ElasticScheme<2, MediumForm::dense_relaxing>, OrthotropicScheme<2>,
                OrthotropicScheme<4>, StrainScheme<2>, StrainScheme<4>, StressScheme<2>, StressScheme<4>>;

}  // namespace undula::elastic
