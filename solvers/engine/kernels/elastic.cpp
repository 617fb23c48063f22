#include "solvers/engine/kernels/kernel_templates.hpp"
#include "solvers/physics/elastic/elastic_scheme.hpp"

using undula::MediumForm;
using undula::elastic::ElasticScheme;

UNDULA_KERNELS(ElasticScheme<2, MediumForm::packed>);
UNDULA_KERNELS(ElasticScheme<2, MediumForm::dense>);
UNDULA_KERNELS(ElasticScheme<2, MediumForm::relaxing>);
UNDULA_KERNELS(ElasticScheme<4, MediumForm::packed>);
UNDULA_KERNELS(ElasticScheme<4, MediumForm::dense>);
UNDULA_KERNELS(ElasticScheme<4, MediumForm::relaxing>);
