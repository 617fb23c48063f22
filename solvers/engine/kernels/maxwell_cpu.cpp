#include "solvers/backends/cpu/step.hpp"
#include "solvers/physics/maxwell/yee_scheme.hpp"

namespace undula::UNDULA_INSTRUCTION_SET {

template void step<maxwell::YeeScheme>(const Sweep<float>&);
template void step<maxwell::YeeScheme>(const Sweep<double>&);

}  // namespace undula::UNDULA_INSTRUCTION_SET
