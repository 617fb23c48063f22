#include "solvers/engine/catalogue.hpp"

#include "solvers/backends/cpu/cpu_kernels.hpp"
#include "solvers/backends/gpu/make_kernels.hpp"
#include "solvers/physics/maxwell/maxwell.hpp"
#include "solvers/physics/maxwell/yee_scheme.hpp"

namespace undula {
namespace {

/// The sources in kernels/ instantiate what this calls.
template <class Scheme, class Real>
std::unique_ptr<Kernels<Real>> kernels_of(Backend& backend) {
#ifdef UNDULA_WITH_GPU
  if (!backend.on_host()) return gpu::make_kernels<Scheme, Real>(backend);
#endif
  return std::make_unique<CpuKernels<Scheme, Real>>(dynamic_cast<const CpuBackend&>(backend));
}

}  // namespace

std::unique_ptr<Physics> make_physics(const Scenario& scenario) {
  return std::make_unique<maxwell::Maxwell>(scenario);
}

template <class Real>
std::unique_ptr<Kernels<Real>> make_kernels(const Scenario& /*scenario*/, Backend& backend) {
  return kernels_of<maxwell::YeeScheme, Real>(backend);
}

template std::unique_ptr<Kernels<float>> make_kernels(const Scenario&, Backend&);
template std::unique_ptr<Kernels<double>> make_kernels(const Scenario&, Backend&);

}  // namespace undula
