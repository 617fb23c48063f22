#include "solvers/engine/catalogue.hpp"

#include "solvers/backends/cpu/cpu_kernels.hpp"
#include "solvers/backends/gpu/make_kernels.hpp"
#include "solvers/physics/acoustic/acoustic.hpp"
#include "solvers/physics/acoustic/acoustic_schemes.hpp"
#include "solvers/physics/elastic/elastic.hpp"
#include "solvers/physics/elastic/elastic_scheme.hpp"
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

template <template <int, MediumForm> class Scheme, int kRadius, class Real>
std::unique_ptr<Kernels<Real>> kernels_for_medium(MediumForm form, Backend& backend) {
  switch (form) {
    case MediumForm::dense: return kernels_of<Scheme<kRadius, MediumForm::dense>, Real>(backend);
    case MediumForm::relaxing: return kernels_of<Scheme<kRadius, MediumForm::relaxing>, Real>(backend);
    default: return kernels_of<Scheme<kRadius, MediumForm::packed>, Real>(backend);
  }
}

template <int kRadius, class Real>
std::unique_ptr<Kernels<Real>> mechanical_kernels(PhysicsKind kind, const Mechanical& physics,
                                                  Backend& backend) {
  if (kind == PhysicsKind::elastic)
    return kernels_for_medium<elastic::ElasticScheme, kRadius, Real>(physics.medium_form(), backend);
  if (physics.stepping().form == SchemeForm::second_order)
    return kernels_of<acoustic::PressureScheme<kRadius>, Real>(backend);
  return kernels_for_medium<acoustic::VelocityScheme, kRadius, Real>(physics.medium_form(), backend);
}

}  // namespace

std::unique_ptr<Physics> make_physics(const Scenario& scenario) {
  switch (scenario.physics) {
    case PhysicsKind::acoustic: return std::make_unique<acoustic::Acoustic>(scenario);
    case PhysicsKind::elastic: return std::make_unique<elastic::Elastic>(scenario);
    case PhysicsKind::maxwell: return std::make_unique<maxwell::Maxwell>(scenario);
  }
  return nullptr;
}

template <class Real>
std::unique_ptr<Kernels<Real>> make_kernels(PhysicsKind kind, const Physics& physics, Backend& backend) {
  if (physics.stepping().poles > 0) return kernels_of<maxwell::DispersiveYeeScheme, Real>(backend);
  if (kind == PhysicsKind::maxwell) return kernels_of<maxwell::YeeScheme, Real>(backend);
  const auto& mechanical = dynamic_cast<const Mechanical&>(physics);
  return mechanical.kernel_radius() == 2 ? mechanical_kernels<2, Real>(kind, mechanical, backend)
                                         : mechanical_kernels<4, Real>(kind, mechanical, backend);
}

template std::unique_ptr<Kernels<float>> make_kernels(PhysicsKind, const Physics&, Backend&);
template std::unique_ptr<Kernels<double>> make_kernels(PhysicsKind, const Physics&, Backend&);

}  // namespace undula
