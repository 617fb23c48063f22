#pragma once

#include "solvers/backends/stretch.hpp"

namespace undula::gpu {

/// The layers' memory at a point during one step of a pass. The first step reads it from the state, the
/// last writes it to the next, and between them the thread carries it.
template <class Pack, int kMemories>
struct CarriedMemory {
  using Real = typename Pack::Real;
  using Carried = std::array<std::array<Pack, kMemories>, 3>;

  Carried& carried;
  bool first_step;
  bool last_step;
  bool kept;  ///< A point that several threads work out is kept by only one.

  template <int N>
  UNDULA_INLINE std::array<Pack, N> load(const Sweep<Real>& sweep, const std::array<int, 3>& at, int axis,
                                         int first) const {
    if (first_step) return StoredMemory<Pack>{}.template load<N>(sweep, at, axis, first);
    std::array<Pack, N> values;
    UNDULA_UNROLL
    for (int n = 0; n < N; ++n) values[n] = carried[axis][first + n];
    return values;
  }

  template <int N>
  UNDULA_INLINE void store(const Sweep<Real>& sweep, const std::array<int, 3>& at, int axis, int first,
                           const std::array<Pack, N>& values) const {
    if (last_step) {
      if (kept) StoredMemory<Pack>{}.template store<N>(sweep, at, axis, first, values);
      return;
    }
    UNDULA_UNROLL
    for (int n = 0; n < N; ++n) carried[axis][first + n] = values[n];
  }
};

/// A site of a curl pair whose fields and neighbours are already in registers.
template <class PackType, class Memory>
struct RegisterSite {
  using Pack = PackType;
  using Real = typename Pack::Real;

  std::array<Pack, 6>& fields;
  Stretch<Pack, Stretching::seldom, Memory> stretch;
  const Real* coefficients;
  std::array<std::array<Pack, 3>, 3> neighbour;  ///< By component, then axis.

  UNDULA_INLINE Pack value(int field) const { return fields[field]; }
  UNDULA_INLINE void store(int field, const Pack& value) const { fields[field] = value; }
  UNDULA_INLINE Pack coefficient(int n) const { return Pack::load(coefficients + n * kPackWidth); }

  template <int N, class Which>
  UNDULA_INLINE auto derivatives(int first_memory, const Which& which) const {
    return stretch.template derivatives<N>(first_memory, which, [&](int axis, int n) UNDULA_LAMBDA {
      const Derivative wanted = which(axis, n);
      const Pack& beside = neighbour[wanted.field % 3][axis];
      return wanted.at == kBetweenNodes ? beside - fields[wanted.field] : fields[wanted.field] - beside;
    });
  }
};

}  // namespace undula::gpu
