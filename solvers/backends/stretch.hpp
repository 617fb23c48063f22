#pragma once

#include "solvers/backends/sweep.hpp"

namespace undula {

/// What a site may have to do to its differences, so that the plain interior need not ask.
enum class Stretching {
  scaled,  ///< Scale them, outside the absorbing layers.
  any,     ///< Scale them, and absorb where there is a layer.
  seldom,  ///< The same, unless the point is known to be plain.
};

/// Takes a derivative through an absorbing layer, and brings the layer's memory of it up to date.
template <class Pack>
UNDULA_INLINE void absorb(const Pack& decay, const Pack& gain, Pack& memory, Pack& derivative) {
  memory = fma(decay, memory, gain * derivative);
  derivative = derivative + memory;
}

/// The layers' memory at a point, where the state buffer holds it.
template <class Pack>
struct StoredMemory {
  using Real = typename Pack::Real;

  template <int N>
  UNDULA_INLINE std::array<Pack, N> load(const Sweep<Real>& sweep, const std::array<int, 3>& at, int axis,
                                         int first) const {
    const Real* memory = sweep.state + sweep.memory_offset(axis, at);
    std::array<Pack, N> values;
    UNDULA_UNROLL
    for (int n = 0; n < N; ++n) values[n] = Pack::load(memory + (first + n) * sweep.axis[axis].memory_size);
    return values;
  }

  template <int N>
  UNDULA_INLINE void store(const Sweep<Real>& sweep, const std::array<int, 3>& at, int axis, int first,
                           const std::array<Pack, N>& values) const {
    Real* memory = sweep.next + sweep.memory_offset(axis, at);
    UNDULA_UNROLL
    for (int n = 0; n < N; ++n) values[n].store(memory + (first + n) * sweep.axis[axis].memory_size);
  }
};

/// Turns differences at a point into derivatives, through the absorbing layers where there are any.
template <class Pack, Stretching kStretching, class Memory = StoredMemory<Pack>>
class Stretch {
 public:
  using Real = typename Pack::Real;
  using Point = typename Sweep<Real>::Point;

  UNDULA_INLINE Stretch(const Sweep<Real>& sweep, const Point& at, const Memory& memory = {},
                        bool is_plain = false)
      : sweep_(sweep), at_(at), memory_(memory), is_plain_(is_plain) {}

  /// All differences are taken before any layer is asked about, and all of a layer's memory is read
  /// before any is written, so that a GPU waits for many loads at once instead of each in turn.
  template <int N, class Which, class Difference>
  UNDULA_INLINE std::array<std::array<Pack, N>, 3> derivatives(int first_memory, const Which& which,
                                                               const Difference& difference) const {
    std::array<std::array<Pack, N>, 3> d;
    UNDULA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n) d[axis][n] = difference(axis, n);
      if (kStretching != Stretching::seldom) scale<N>(axis, which, d[axis]);
    }
    if constexpr (kStretching == Stretching::seldom) {
      if (is_plain_) return d;
      UNDULA_UNROLL
      for (int axis = 0; axis < 3; ++axis) scale<N>(axis, which, d[axis]);
    }
    UNDULA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (in_layer(axis)) absorb_along<N>(axis, first_memory, which, d[axis]);
    }
    return d;
  }

  UNDULA_INLINE bool in_layer(int axis) const {
    return kStretching >= Stretching::any && sweep_.axis[axis].in_layer(at_[axis]);
  }

  UNDULA_INLINE Pack look_up(const Real* table, int axis) const {
    return axis == 0 ? Pack::load(table + at_[0]) : Pack::all(table[at_[axis]]);
  }

 private:
  template <int N, class Which>
  UNDULA_INLINE void scale(int axis, const Which& which, std::array<Pack, N>& d) const {
    UNDULA_UNROLL
    for (int n = 0; n < N; ++n) d[n] = look_up(sweep_.axis[axis].scale[which(axis, n).at], axis) * d[n];
  }

  template <int N, class Which>
  UNDULA_INLINE void absorb_along(int axis, int first_memory, const Which& which,
                                  std::array<Pack, N>& d) const {
    const SweepAxis<Real>& along = sweep_.axis[axis];
    std::array<Pack, N> memory = memory_.template load<N>(sweep_, at_, axis, first_memory);
    UNDULA_UNROLL
    for (int n = 0; n < N; ++n) {
      const Stagger at = which(axis, n).at;
      absorb(look_up(along.decay[at], axis), look_up(along.gain[at], axis), memory[n], d[n]);
    }
    memory_.template store<N>(sweep_, at_, axis, first_memory, memory);
  }

  const Sweep<Real>& sweep_;
  Point at_;
  Memory memory_;
  bool is_plain_;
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

/// Half 0 of a second-order scheme: what memory 0 of a layer becomes, from the slope of field 0.
template <int kRadius, class Pack>
UNDULA_INLINE Pack slope_memory(const Sweep<typename Pack::Real>& sweep, int axis,
                                const std::array<int, 3>& at) {
  const auto& along = sweep.axis[axis];
  const Stretch<Pack, Stretching::any> tables(sweep, at);
  const auto* field = sweep.state + sweep.offset(at);
  const auto* memory = sweep.state + sweep.memory_offset(axis, at);
  const Pack slope = weighted_difference<kRadius>(
      sweep.weights, [&](int r) UNDULA_LAMBDA { return load_along<Pack>(field, axis, along.stride, r); },
      [&](int r) UNDULA_LAMBDA { return load_along<Pack>(field, axis, along.stride, -r); });
  return fma(tables.look_up(along.decay[kOnNode], axis), Pack::load(memory),
             tables.look_up(along.gain[kOnNode], axis) * slope);
}

template <int kRadius, class Pack>
UNDULA_INLINE void remember_slope(const Sweep<typename Pack::Real>& sweep, int axis,
                                  const std::array<int, 3>& at) {
  slope_memory<kRadius, Pack>(sweep, axis, at).store(sweep.next + sweep.memory_offset(axis, at));
}

}  // namespace undula
