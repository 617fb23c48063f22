#pragma once

#include "solvers/backends/sweep.hpp"

// A site is what a point update sees of the grid: one pack of points, and these members.
//
//   value(field), store(field, pack)    the fields there
//   coefficient(n)                      the medium there
//   forward(field, axis, memory)        a derivative half a cell above the field's own points
//   backward(field, axis, memory)       a derivative half a cell below them
//
// `memory` numbers the derivatives along an axis, each of which has its own state in the layers.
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

  UNDULA_INLINE Pack operator()(const Pack& difference, int axis, Stagger stagger, int memory) const {
    const SweepAxis<Real>& along = sweep_.axis[axis];
    const Pack derivative = look_up(along.scale[stagger], axis) * difference;
    if (!in_layer(axis)) return derivative;
    const Index offset = sweep_.memory_offset(axis, at_) + memory * along.memory_size;
    const Pack remembered = fma(look_up(along.decay[stagger], axis), Pack::load(sweep_.state + offset),
                                look_up(along.gain[stagger], axis) * derivative);
    if (kept_) remembered.store(sweep_.next + offset);
    return derivative + remembered;
  }

 private:
  UNDULA_INLINE bool in_layer(int axis) const {
    if (kLayers == Layers::any) return sweep_.axis[axis].in_layer(at_[axis]);
    return kLayers == Layers::row_only && axis == 0;
  }

  UNDULA_INLINE Pack look_up(const Real* table, int axis) const {
    return axis == 0 ? Pack::load(table + at_[0]) : Pack::all(table[at_[axis]]);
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

  UNDULA_INLINE Pack forward(int field, int axis, int memory) const {
    return stretch_(neighbour(field, axis, 1) - value(field), axis, kBetweenNodes, memory);
  }
  UNDULA_INLINE Pack backward(int field, int axis, int memory) const {
    return stretch_(value(field) - neighbour(field, axis, -1), axis, kOnNode, memory);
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
