#pragma once

#include "solvers/backends/stretch.hpp"

// A site is what a point update sees of the grid: one pack of points, and these members.
//
//   value(field), store(field, pack)    the fields there
//   coefficient(n)                      the medium there, if it is packed
//   dense(n, shift)                     the medium there or next to it, if it is dense
//   derivatives<N>(first, which)        N derivatives along each axis, as [axis][n]; which(axis, n)
//                                       names each, and it has layer memory number first + n
//   laplacian(field)                    with layer memories 0 and 1
//   neighbour(field, axis, shift)       a field along an axis
//   shifted(field, shift)               a field along several, if no column holds it
//   scale(axis, stagger)                what turns a difference into a derivative, a PML aside
//   extends_in(axis)                    whether the grid does
//   is_amended(), keeps_strains()       see Weights
//   mechanisms(), relaxation(l)         see Weights
//   share_of_loss(l, loss)              likewise
//   poles()                             the dispersive state there; see PolesAt
//
// Axes, shifts and the fields of derivatives must be constants once the update is inlined.

namespace undula {

/// For a site that has none of its neighbours in registers.
template <class Pack>
struct NoColumns {
  static UNDULA_INLINE constexpr bool holds(int /*field*/) { return false; }
  UNDULA_INLINE Pack at(int /*field*/, int /*plane*/) const { return Pack::all(0); }
};

/// A site that updates the fields in place. It reads its neighbours from memory, except those
/// across planes that `Columns` holds. A flat one has no such neighbours, and leaves the idle fields alone.
template <class Scheme, class PackType, Stretching kStretching, class Columns = NoColumns<PackType>,
          bool kFlat = false, unsigned kIdle = 0>
class MemorySite {
 public:
  using Pack = PackType;
  using Real = typename Pack::Real;
  using Point = typename Sweep<Real>::Point;
  static constexpr unsigned kIdleFields = kIdle;

  /// The caller gives the pack of coefficients, so that it can fetch that ahead of time.
  UNDULA_INLINE MemorySite(const Sweep<Real>& sweep, const Point& at, std::uint32_t pack,
                           const Columns* columns = nullptr)
      : sweep_(sweep),
        at_(at),
        stretch_(sweep, at),
        offset_(sweep.offset(at)),
        pack_(pack),
        columns_(columns) {}

  static UNDULA_INLINE std::uint32_t pack_at(const Sweep<Real>& sweep, const Point& at) {
    return Scheme::kDenseArrays > 0 ? 0 : sweep.pack_at(at);
  }

  UNDULA_INLINE Pack value(int field) const {
    if (is_idle<MemorySite>(field)) return Pack::all(0);
    return Columns::holds(field) ? columns_->at(field, 0) : Pack::load(address(field));
  }
  UNDULA_INLINE void store(int field, const Pack& value) const {
    if (!is_idle<MemorySite>(field)) value.store(address(field));
  }
  UNDULA_INLINE Pack neighbour(int field, int axis, int shift) const {
    if ((kFlat && axis == 2) || is_idle<MemorySite>(field)) return Pack::all(0);
    if (Columns::holds(field) && (axis == 2 || shift == 0)) return columns_->at(field, shift);
    return load_along<Pack>(address(field), axis, sweep_.axis[axis].stride, shift);
  }

  UNDULA_INLINE Pack shifted(int field, const Point& shift) const {
    return Pack::load_shifted(
        address(field) + shift[1] * sweep_.axis[1].stride + shift[2] * sweep_.axis[2].stride, shift[0]);
  }

  UNDULA_INLINE Pack scale(int axis, Stagger stagger) const {
    return stretch_.look_up(sweep_.axis[axis].scale[stagger], axis);
  }
  UNDULA_INLINE bool extends_in(int axis) const { return axis == 0 || sweep_.axis[axis].stride != 0; }
  UNDULA_INLINE bool is_amended() const { return sweep_.weights.is_amended; }
  UNDULA_INLINE bool keeps_strains() const { return sweep_.weights.keeps_strains; }

  UNDULA_INLINE Pack coefficient(int n) const {
    const Real* coefficient = sweep_.coefficients(pack_, at_[0]) + n * kPackWidth;
    // That scheme's one coefficient is mostly a model's, and so is different at every point.
    return Scheme::kSecondDifferences && !kFlat ? Pack::load_once(coefficient)
                                                : Pack::load_constant(coefficient);
  }

  UNDULA_INLINE Pack dense(int n, const Point& shift) const {
    const Real* row = sweep_.dense + n * sweep_.field_size + offset_ + shift[1] * sweep_.axis[1].stride +
                      shift[2] * sweep_.axis[2].stride;
    return Pack::load_shifted(row, shift[0]);
  }

  UNDULA_INLINE PolesAt<Pack> poles() const {
    return {sweep_.pole_runs[sweep_.run_at(at_)], sweep_.pole_state, static_cast<unsigned>(at_[0])};
  }

  UNDULA_INLINE int mechanisms() const { return sweep_.weights.mechanisms; }
  UNDULA_INLINE Pack relaxation(int mechanism) const { return pick(sweep_.weights.relaxation, mechanism); }
  UNDULA_INLINE Pack share_of_loss(int mechanism, const Pack& loss) const {
    return loss *
           fma(pick(sweep_.weights.share_slope, mechanism), loss, pick(sweep_.weights.share, mechanism));
  }

  template <int N, class Which>
  UNDULA_INLINE auto derivatives(int first_memory, const Which& which) const {
    return stretch_.template derivatives<N>(first_memory, which, [&](int axis, int n) UNDULA_LAMBDA {
      const Derivative wanted = which(axis, n);
      return weighted_difference<Scheme::kRadius>(
          sweep_.weights,
          [&](int r) UNDULA_LAMBDA { return neighbour(wanted.field, axis, wanted.at + r - 1); },
          [&](int r) UNDULA_LAMBDA { return neighbour(wanted.field, axis, wanted.at - r); });
    });
  }

  UNDULA_INLINE Pack laplacian(int field) const {
    std::array<Pack, 3> curvature;
    const Pack centre = Pack::all(sweep_.weights.curvature[0]) * value(field);
    UNDULA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      curvature[axis] = centre;
      UNDULA_UNROLL
      for (int r = 1; r <= Scheme::kRadius; ++r) {
        curvature[axis] = fma(Pack::all(sweep_.weights.curvature[r]),
                              neighbour(field, axis, r) + neighbour(field, axis, -r), curvature[axis]);
      }
    }
    const std::array<Pack, 3> scales{scale(0, kOnNode), scale(1, kOnNode), scale(2, kOnNode)};
    UNDULA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (stretch_.in_layer(axis)) curvature[axis] = absorbed(curvature[axis], axis);
    }
    return fma(scales[2], curvature[2], fma(scales[1], curvature[1], scales[0] * curvature[0]));
  }

 private:
  /// A flat kernel has a copy of the sweep, which an index that is no constant would drive out of the
  /// registers.
  static UNDULA_INLINE Pack pick(const std::array<Real, kMostMechanisms>& values, int mechanism) {
    Real picked = values[kFlat ? 0 : mechanism];
    UNDULA_UNROLL
    for (int l = 1; l < (kFlat ? kMostMechanisms : 0); ++l) picked = l == mechanism ? values[l] : picked;
    return Pack::all(picked);
  }

  UNDULA_INLINE Real* address(int field) const { return sweep_.next + offset_ + field * sweep_.field_size; }

  /// Stretches both derivatives in a second one: the inner by the slope of what slope_memory()
  /// gives, the outer as any other (Pasalic and McGarry, SEG 2010). The slopes are centred, and so
  /// weaker than the second difference at every wavelength; staggered ones would be unstable.
  UNDULA_INLINE Pack absorbed(const Pack& curvature, int axis) const {
    const SweepAxis<Real>& along = sweep_.axis[axis];
    Real* inner = sweep_.next + sweep_.memory_offset(axis, at_);
    Real* outer = inner + along.memory_size;
    const Pack stretched =
        curvature +
        weighted_difference<Scheme::kRadius>(
            sweep_.weights,
            [&](int r) UNDULA_LAMBDA { return load_along<Pack>(inner, axis, along.memory_stride[axis], r); },
            [&](int r)
                UNDULA_LAMBDA { return load_along<Pack>(inner, axis, along.memory_stride[axis], -r); });
    if (!along.is_damped(at_[axis])) return stretched;
    const Pack memory = fma(stretch_.look_up(along.decay[kOnNode], axis), Pack::load(outer),
                            stretch_.look_up(along.gain[kOnNode], axis) * stretched);
    memory.store(outer);
    return stretched + memory;
  }

  const Sweep<Real>& sweep_;
  Point at_;
  Stretch<Pack, kStretching> stretch_;
  Index offset_;
  std::uint32_t pack_;
  const Columns* columns_;
};

}  // namespace undula
