#pragma once

#include "solvers/backends/tasks/histories.hpp"

// The tasks that correlate fields step by step, for a gradient.
namespace undula {

/// Adds the products of some adjoint fields with samples of forward ones to a sum for each point of a box.
template <class Real>
struct CorrelateSample {
  static constexpr int kMostPairs = 3;

  Index count = 0;
  NumberedBox box;
  /// If there is one, only these points are taken, and the adjoint values lie in the same order.
  const unsigned* list = nullptr;
  int pairs = 0;
  std::array<const Real*, kMostPairs> adjoint{};
  std::array<const Real*, kMostPairs> forward{};
  Real factor = 1;
  Real* sums = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    list != nullptr ? take(list[n], n) : take(n, box.offset_of(n));
  }

  UNDULA_INLINE void take(Index n, Index offset) const {
    Real sum = 0;
    UNDULA_UNROLL
    for (int pair = 0; pair < kMostPairs; ++pair) {
      if (pair < pairs) sum += adjoint[pair][offset] * forward[pair][n];
    }
    sums[n] += factor * sum;
  }
};

/// Multiplies a signal by the stretch of an absorbing layer, a step at a time. It undoes absorb().
template <class Real>
struct StretchFilter {
  Real decay = 0;
  Real gain = 0;

  UNDULA_INLINE Real operator()(Real value, Real& memory) const {
    const Real result = (value - decay * memory) / (1 + gain);
    memory = decay * memory + gain * result;
    return result;
  }
};

/// Takes that step for a field at the points of a box that lie in layers.
template <class Real>
struct StretchField {
  Index count = 0;
  NumberedBox box;
  const unsigned* list = nullptr;
  std::array<const StretchFilter<Real>*, 3> filters{};  ///< Along each axis of the box.
  const Real* field = nullptr;
  Real* memories = nullptr;  ///< Three arrays, of which a point uses one for each layer that it lies in.
  Real* excess = nullptr;    ///< Of the result over the field. It may be null.

  UNDULA_INLINE void operator()(Index n) const {
    const std::array<unsigned, 3> point = box.point_of(list[n]);
    const Real plain = field[box.offset_of(point)];
    Real value = plain;
    Real* memory = memories + n;
    UNDULA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const StretchFilter<Real> filter = filters[axis][point[axis]];
      if (filter.gain == 0) continue;
      value = filter(value, *memory);
      memory += count;
    }
    if (excess != nullptr) excess[n] = value - plain;
  }
};

/// Adds the square of a field to a sum for each point of a box. That of an optical field would overflow a
/// float.
template <class Real>
struct AddSquares {
  Index count = 0;
  NumberedBox box;
  const Real* field = nullptr;
  double* sums = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    const double value = field[box.offset_of(n)];
    sums[n] += value * value;
  }
};

}  // namespace undula
