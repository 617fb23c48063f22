#pragma once

#include "solvers/backends/stretch.hpp"

namespace undula::gpu {

/// A site of a curl pair whose fields and neighbours are already in registers. It serves for the curl.
template <class PackType, class Memory>
struct RegisterSite {
  using Pack = PackType;

  const std::array<Pack, 6>& fields;
  Stretch<Pack, Stretching::seldom, Memory> stretch;
  std::array<std::array<Pack, 3>, 3> neighbour;  ///< By component, then axis.

  template <int N, class Which>
  UNDULA_INLINE auto derivatives(int first_memory, const Which& which) const {
    return stretch.template derivatives<N>(first_memory, which, [&](int axis, int n) UNDULA_LAMBDA {
      const Derivative wanted = which(axis, n);
      const Pack& beside = neighbour[wanted.field % 3][axis];
      return wanted.at == kBetweenNodes ? beside - fields[wanted.field] : fields[wanted.field] - beside;
    });
  }
};

/// The same site, for the rest of the update. One that has a common pack has a number for each coefficient.
template <class PackType, class Poles, bool kCommon>
struct RegisterMedium {
  using Pack = PackType;

  std::array<Pack, 6>& fields;
  const typename Pack::Real* coefficients;
  Poles poles_here;

  UNDULA_INLINE const Poles& poles() const { return poles_here; }
  UNDULA_INLINE Pack value(int field) const { return fields[field]; }
  UNDULA_INLINE void store(int field, const Pack& value) const { fields[field] = value; }
  UNDULA_INLINE Pack coefficient(int n) const {
    return kCommon ? Pack::all(coefficients[n]) : Pack::load(coefficients + n * kPackWidth);
  }
};

}  // namespace undula::gpu
