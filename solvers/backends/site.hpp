#pragma once

#include "solvers/backends/sweep.hpp"
#include "solvers/core/derivative.hpp"

// A site is what a point update sees of the grid: one pack of points, and these members.
//
//   value(field), store(field, pack)    the fields there
//   coefficient(n)                      the medium there
//   derivatives<N>(first, which)        N derivatives along each axis, as [axis][n]; which(axis, n)
//                                       names each, and it has layer memory number first + n
//
// Every argument must be a constant once the update is inlined.

namespace undula {

/// Which absorbing layers a site may lie in, so that the plain interior need not ask.
enum class Layers { none, row_only, any };

/// Turns differences at a point into derivatives, through the absorbing layers where there are any.
template <class Pack, Layers kLayers>
class Stretch {
 public:
  using Real = typename Pack::Real;
  using Point = typename Sweep<Real>::Point;

  /// A point that two threads work out is `kept` by only one.
  UNDULA_INLINE Stretch(const Sweep<Real>& sweep, const Point& at, bool kept)
      : sweep_(sweep), at_(at), kept_(kept) {}

  /// All differences are taken before any layer is asked about, and all of a layer's memory is read
  /// before any is written, so that a GPU waits for many loads at once instead of each in turn.
  template <int N, class Which, class Difference>
  UNDULA_INLINE std::array<std::array<Pack, N>, 3> derivatives(int first_memory, const Which& which,
                                                               const Difference& difference) const {
    std::array<std::array<Pack, N>, 3> d;
    UNDULA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n)
        d[axis][n] = look_up(sweep_.axis[axis].scale[which(axis, n).at], axis) * difference(axis, n);
    }
    UNDULA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (in_layer(axis)) absorb<N>(axis, first_memory, which, d[axis]);
    }
    return d;
  }

  UNDULA_INLINE bool in_layer(int axis) const {
    if (kLayers == Layers::any) return sweep_.axis[axis].in_layer(at_[axis]);
    return kLayers == Layers::row_only && axis == 0;
  }

  UNDULA_INLINE Pack look_up(const Real* table, int axis) const {
    return axis == 0 ? Pack::load(table + at_[0]) : Pack::all(table[at_[axis]]);
  }

 private:
  template <int N, class Which>
  UNDULA_INLINE void absorb(int axis, int first_memory, const Which& which, std::array<Pack, N>& d) const {
    const SweepAxis<Real>& along = sweep_.axis[axis];
    const Index offset = sweep_.memory_offset(axis, at_) + first_memory * along.memory_size;
    std::array<Pack, N> memory;
    UNDULA_UNROLL
    for (int n = 0; n < N; ++n) {
      const Stagger at = which(axis, n).at;
      memory[n] =
          fma(look_up(along.decay[at], axis), Pack::load(sweep_.state + offset + n * along.memory_size),
              look_up(along.gain[at], axis) * d[n]);
    }
    UNDULA_UNROLL
    for (int n = 0; n < N; ++n) {
      if (kept_) memory[n].store(sweep_.next + offset + n * along.memory_size);
      d[n] = d[n] + memory[n];
    }
  }

  const Sweep<Real>& sweep_;
  Point at_;
  bool kept_;
};

/// A site that reads its neighbours straight from memory, and updates the fields in place.
template <class Scheme, class PackType, Layers kLayers>
class MemorySite {
 public:
  using Pack = PackType;
  using Real = typename Pack::Real;

  UNDULA_INLINE MemorySite(const Sweep<Real>& sweep, const typename Sweep<Real>::Point& at)
      : sweep_(sweep),
        stretch_(sweep, at, true),
        here_(sweep.next + sweep.offset(at)),
        coefficients_(sweep.coefficients(sweep.pack_at(at), at[0], Scheme::kCoefficients)) {}

  UNDULA_INLINE Pack value(int field) const { return Pack::load(address(field)); }
  UNDULA_INLINE void store(int field, const Pack& value) const { value.store(address(field)); }
  UNDULA_INLINE Pack coefficient(int n) const { return Pack::load(coefficients_ + n * kPackWidth); }

  template <int N, class Which>
  UNDULA_INLINE auto derivatives(int first_memory, const Which& which) const {
    return stretch_.template derivatives<N>(first_memory, which, [&](int axis, int n) UNDULA_LAMBDA {
      const Derivative wanted = which(axis, n);
      return neighbour(wanted.field, axis, wanted.at) - neighbour(wanted.field, axis, wanted.at - 1);
    });
  }

 private:
  UNDULA_INLINE Real* address(int field) const { return here_ + field * sweep_.field_size; }

  UNDULA_INLINE Pack neighbour(int field, int axis, int shift) const {
    if (axis == 0) return Pack::load_shifted(address(field), shift);
    return Pack::load(address(field) + shift * sweep_.axis[axis].stride);
  }

  const Sweep<Real>& sweep_;
  Stretch<Pack, kLayers> stretch_;
  Real* here_;
  const Real* coefficients_;
};

}  // namespace undula
