#pragma once

#include <cstddef>

#include "solvers/core/portable.hpp"
#include "solvers/core/vector.hpp"

namespace undula {

/// Floats or doubles that lie side by side in any processor's memory. It does not own them.
struct Numbers {
  void* data = nullptr;
  Index size = 0;
  bool are_doubles = false;

  template <class Real>
  static Numbers at(Real* first, Index count) {
    return {first, count, sizeof(Real) == sizeof(double)};
  }

  std::size_t bytes() const { return size * (are_doubles ? sizeof(double) : sizeof(float)); }

  /// So many, from the `first` on.
  Numbers part(Index first, Index count) const {
    return are_doubles ? at(static_cast<double*>(data) + first, count)
                       : at(static_cast<float*>(data) + first, count);
  }

  UNDULA_INLINE double operator[](Index n) const {
    return are_doubles ? static_cast<const double*>(data)[n] : static_cast<const float*>(data)[n];
  }

  UNDULA_INLINE void set(Index n, double value) const {
    if (are_doubles) {
      static_cast<double*>(data)[n] = value;
    } else {
      static_cast<float*>(data)[n] = static_cast<float>(value);
    }
  }
};

/// The indices of the nth point of a block, of which the first is the fastest.
UNDULA_INLINE Index3 indices_of(Index n, const Index3& extents) {
  const Index row = n / extents[0];
  const Index plane = row / extents[1];
  return {n - row * extents[0], row - plane * extents[1], plane};
}

UNDULA_INLINE Index offset_at(const Index3& indices, const Index3& strides) {
  return indices[0] * strides[0] + indices[1] * strides[1] + indices[2] * strides[2];
}

/// Of a block whose first index is the fastest.
inline Index3 dense_strides(const Index3& extents) { return {1, extents[0], extents[0] * extents[1]}; }

}  // namespace undula
