#include "solvers/engine/catalogue.hpp"

#include <stdexcept>

#include "solvers/backends/cpu/cpu_kernels.hpp"
#include "solvers/backends/gpu/make_kernels.hpp"
#include "solvers/physics/all_physics.hpp"

namespace undula {
namespace {

/// Null if the list lacks the scheme.
template <class Real, class List>
std::unique_ptr<Kernels<Real>> kernels_in(List list, std::type_index scheme, Backend& backend) {
#ifdef UNDULA_WITH_GPU
  if (!backend.on_host()) return gpu::make_kernels<Real>(list, scheme, backend);
#endif
  return make_cpu_kernels<Real>(list, scheme, dynamic_cast<const CpuBackend&>(backend));
}

template <class Real>
std::unique_ptr<Kernels<Real>> kernels_of(std::type_index scheme, Backend& backend) {
  std::unique_ptr<Kernels<Real>> kernels;
  const auto search = [&](auto... lists) {
    return ((kernels = kernels_in<Real>(lists, scheme, backend)) || ...);
  };
  if (!std::apply(search, AllSchemes{}))
    throw std::logic_error("a physics does not list the scheme that it uses");
  return kernels;
}

/// Two schemes that take two phases of each step in turn. They share the tiles of the first.
template <class Real>
class KernelsInTurn final : public Kernels<Real> {
 public:
  KernelsInTurn(const Stepping& stepping, Backend& backend)
      : kernels_{kernels_of<Real>(stepping.scheme, backend),
                 kernels_of<Real>(stepping.later_scheme, backend)} {}

  std::vector<Variant> variants(const Sweep<Real>& sweep) const override {
    return kernels_[0]->variants(sweep);
  }

  void advance(const Sweep<Real>& sweep, int phase, const Variant& variant) override {
    kernels_[phase / 2]->advance(sweep, phase % 2, variant);
  }

  void sum_energy(const Sweep<Real>& sweep, const CellShares& shares, double* result) override {
    kernels_[0]->sum_energy(sweep, shares, result);
  }

 private:
  std::array<std::unique_ptr<Kernels<Real>>, 2> kernels_;
};

}  // namespace

template <class Real>
std::unique_ptr<Kernels<Real>> make_kernels(const Physics& physics, Backend& backend) {
  const Stepping& stepping = physics.stepping();
  if (stepping.later_scheme == typeid(void)) return kernels_of<Real>(stepping.scheme, backend);
  return std::make_unique<KernelsInTurn<Real>>(stepping, backend);
}

template <class Real>
std::unique_ptr<Kernels<Real>> make_adjoint_kernels(const Physics& physics, Backend& backend) {
  const Stepping& stepping = physics.stepping();
  return stepping.is_own_adjoint() ? nullptr : kernels_of<Real>(stepping.adjoint_scheme, backend);
}

template std::unique_ptr<Kernels<float>> make_adjoint_kernels(const Physics&, Backend&);
template std::unique_ptr<Kernels<double>> make_adjoint_kernels(const Physics&, Backend&);
template std::unique_ptr<Kernels<float>> make_kernels(const Physics&, Backend&);
template std::unique_ptr<Kernels<double>> make_kernels(const Physics&, Backend&);

}  // namespace undula
