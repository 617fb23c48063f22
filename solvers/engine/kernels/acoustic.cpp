#include "solvers/engine/kernels/kernel_templates.hpp"
#include "solvers/physics/acoustic/acoustic_schemes.hpp"

using undula::MediumForm;
using undula::acoustic::PressureScheme;
using undula::acoustic::VelocityScheme;

UNDULA_KERNELS(PressureScheme<2>);
UNDULA_KERNELS(PressureScheme<4>);
UNDULA_KERNELS(VelocityScheme<2, MediumForm::packed>);
UNDULA_KERNELS(VelocityScheme<2, MediumForm::dense>);
UNDULA_KERNELS(VelocityScheme<2, MediumForm::relaxing>);
UNDULA_KERNELS(VelocityScheme<4, MediumForm::packed>);
UNDULA_KERNELS(VelocityScheme<4, MediumForm::dense>);
UNDULA_KERNELS(VelocityScheme<4, MediumForm::relaxing>);
