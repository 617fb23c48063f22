#pragma once

#include "solvers/backends/cpu/cpu_backend.hpp"
#include "solvers/backends/cpu/reduce.hpp"

namespace undula {

// Defined in step.hpp, and instantiated once for each instruction set.
namespace portable {
template <class Scheme, class Real>
void step(const Sweep<Real>& sweep);
}
namespace avx2 {
template <class Scheme, class Real>
void step(const Sweep<Real>& sweep);
}
namespace avx512 {
template <class Scheme, class Real>
void step(const Sweep<Real>& sweep);
}

template <class Scheme, class Real>
class CpuKernels final : public Kernels<Real> {
 public:
  explicit CpuKernels(const CpuBackend& backend) : set_(backend.instruction_set()) {}

  void advance(const Sweep<Real>& sweep) override {
#ifdef __x86_64__
    if (set_ == InstructionSet::avx512) return avx512::step<Scheme>(sweep);
    if (set_ == InstructionSet::avx2) return avx2::step<Scheme>(sweep);
#endif
    portable::step<Scheme>(sweep);
  }

  void sum_energy(const Sweep<Real>& sweep, const CellShares& shares, double* result) override {
    *result = cpu::reduce(EnergySum<Scheme, Real>(sweep, shares));
  }

 private:
  InstructionSet set_;
};

}  // namespace undula
