#pragma once

#include "solvers/backends/sweep.hpp"

namespace undula {

/// Which absorbing layers a site may lie in, so that the plain interior need not ask.
enum class Layers { none, any };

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
    return kLayers == Layers::any && sweep_.axis[axis].in_layer(at_[axis]);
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

/// The pack `shift` points along an axis from an aligned one, in an array with that stride.
template <class Pack>
UNDULA_INLINE Pack load_along(const typename Pack::Real* here, int axis, Index stride, int shift) {
  return axis == 0 ? Pack::load_shifted(here, shift) : Pack::load(here + shift * stride);
}

/// A first difference, given the packs above and below at each distance from 1.
template <int kRadius, class Real, class Above, class Below>
UNDULA_INLINE auto weighted_difference(const Weights<Real>& weights, const Above& above, const Below& below) {
  auto sum = above(1) - below(1);
  using Pack = decltype(sum);
  if (kRadius > 1) sum = Pack::all(weights.slope[0]) * sum;
  UNDULA_UNROLL
  for (int r = 2; r <= kRadius; ++r) sum = fma(Pack::all(weights.slope[r - 1]), above(r) - below(r), sum);
  return sum;
}

/// Half 0 of a second-order scheme: brings memory 0 of a layer up to date with the slope of field 0.
template <int kRadius, class Pack>
UNDULA_INLINE void remember_slope(const Sweep<typename Pack::Real>& sweep, int axis,
                                  const std::array<int, 3>& at) {
  const auto& along = sweep.axis[axis];
  const Stretch<Pack, Layers::any> tables(sweep, at, true);
  const auto* field = sweep.state + sweep.offset(at);
  auto* memory = sweep.next + sweep.memory_offset(axis, at);
  const Pack slope = weighted_difference<kRadius>(
      sweep.weights, [&](int r) UNDULA_LAMBDA { return load_along<Pack>(field, axis, along.stride, r); },
      [&](int r) UNDULA_LAMBDA { return load_along<Pack>(field, axis, along.stride, -r); });
  fma(tables.look_up(along.decay[kOnNode], axis), Pack::load(memory),
      tables.look_up(along.gain[kOnNode], axis) * slope)
      .store(memory);
}

}  // namespace undula
