#include "solvers/backends/gpu/gpu_kernels.cuh"
#include "solvers/physics/maxwell/yee_scheme.hpp"

namespace undula::gpu {

template std::unique_ptr<Kernels<float>> make_kernels<maxwell::YeeScheme, float>(Backend&);
template std::unique_ptr<Kernels<double>> make_kernels<maxwell::YeeScheme, double>(Backend&);

}  // namespace undula::gpu
