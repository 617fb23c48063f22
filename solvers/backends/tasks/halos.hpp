#pragma once

#include <algorithm>
#include <array>

#include "solvers/core/portable.hpp"
#include "solvers/core/vector.hpp"

// The tasks that fill halos and walls' images.
namespace undula {

/// Turns the phase of complex values whose two parts lie `apart`.
template <class Real>
struct TurnPhases {
  struct Turn {
    Index offset = 0;
    Real cosine = 1;
    Real sine = 0;
  };

  Index count = 0;
  const Turn* turns = nullptr;
  Index apart = 0;
  Real* state = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    const Turn turn = turns[n];
    const Real real = state[turn.offset];
    const Real imaginary = state[turn.offset + apart];
    state[turn.offset] = turn.cosine * real - turn.sine * imaginary;
    state[turn.offset + apart] = turn.sine * real + turn.cosine * imaginary;
  }
};

/// A box of values to move, in storage order.
struct BoxCopy {
  static constexpr Index kShortestWorthACall = 16;

  Index3 extents{};
  Index from = 0;
  Index3 from_stride{};
  Index to = 0;
  Index3 to_stride{};
  double factor = 1;  ///< What the values are multiplied by.

  template <class Real>
  void copy_row(Index j, Index k, const Real* source, Real* target) const {
    const Real* first = source + from + j * from_stride[1] + k * from_stride[2];
    Real* into = target + to + j * to_stride[1] + k * to_stride[2];
    if (factor == 1 && from_stride[0] == 1 && to_stride[0] == 1 && extents[0] >= kShortestWorthACall) {
      std::copy_n(first, extents[0], into);
      return;
    }
    for (Index i = 0; i < extents[0]; ++i)
      into[i * to_stride[0]] = static_cast<Real>(factor) * first[i * from_stride[0]];
  }
};

/// What one block of a GPU's threads moves: each thread a point of the first plane, and those behind it.
struct BoxChunk {
  static constexpr int kThreads = 256;
  static constexpr int kPlanes = 16;

  /// Two narrow boxes at the ends of the same rows go together, since one row ends where the next begins.
  std::array<Index, 2> from{};
  std::array<Index, 2> to{};
  std::array<double, 2> factor{};
  Index3 from_stride{};
  Index3 to_stride{};
  std::array<int, 3> extents{};
  int boxes = 1;
};

/// Back ends walk these boxes in their own way.
template <class Real>
struct CopyBoxes {
  Index count = 0;
  const BoxCopy* boxes = nullptr;
  Index points = 0;  ///< In all of them.
  Index chunk_count = 0;
  const BoxChunk* chunks = nullptr;
  const Real* source = nullptr;
  Real* target = nullptr;
};

}  // namespace undula
