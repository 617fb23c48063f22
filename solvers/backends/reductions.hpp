#pragma once

#include <cstring>
#include <type_traits>
#include <variant>

#include "solvers/backends/lanes.hpp"
#include "solvers/backends/site.hpp"
#include "solvers/backends/tasks.hpp"

// A reduction gives a Result for each (i, j, k) below its `extents`. A back end combines them,
// starting from Result{}, in an order that does not vary from run to run.

namespace undula {

struct Summation {
  using Result = double;
  static UNDULA_INLINE double combine(double a, double b) { return a + b; }
  static UNDULA_INLINE double finish(double sum) { return sum; }
};

/// The largest magnitude in a box, or NaN if the box holds one.
template <class Real>
struct PeakMagnitude {
  /// Magnitudes are ordered as their bits are, with NaN on top; and integers vectorise.
  using Result = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  Index3 extents{};
  Index3 stride{};
  const Real* corner = nullptr;

  UNDULA_INLINE Result operator()(Index i, Index j, Index k) const {
    const Real magnitude = std::abs(corner[i + j * stride[1] + k * stride[2]]);
    Result bits = 0;
    memcpy(&bits, &magnitude, sizeof bits);
    return bits;
  }
  static UNDULA_INLINE Result combine(Result a, Result b) { return a > b ? a : b; }
  static UNDULA_INLINE double finish(Result bits) {
    Real magnitude = 0;
    memcpy(&magnitude, &bits, sizeof bits);
    return magnitude;
  }
};

/// The sum, over driven points, of the field times what the sources are about to add to it.
template <class Real>
struct SourceOverlap : Summation {
  Index3 extents{};
  DrivenPoints<Real> points;
  const double* weight = nullptr;
  const Real* state = nullptr;

  UNDULA_INLINE double operator()(Index n, Index /*j*/, Index /*k*/) const {
    return weight[n] * state[points.offset[n]] * points.increment(n);
  }
};

using Reduction =
    std::variant<PeakMagnitude<float>, PeakMagnitude<double>, SourceOverlap<float>, SourceOverlap<double>>;

/// By storage axis, stagger and index: the share of each point's cell that this rank counts.
using CellShares = std::array<std::array<const double*, 2>, 3>;

/// A scheme's energy, in its own unit. Each physics instantiates this beside its kernels.
template <class Scheme, class Real>
struct EnergySum : Summation {
  Index3 extents{};
  Sweep<Real> sweep;
  CellShares shares{};

  EnergySum(const Sweep<Real>& in_place, const CellShares& cell_shares)
      : extents{in_place.axis[0].count, in_place.axis[1].count, in_place.axis[2].count},
        sweep(in_place),
        shares(cell_shares) {}

  UNDULA_INLINE double operator()(Index i, Index j, Index k) const {
    const MemorySite<Scheme, Lanes<Real, 1>, Layers::none> site(
        sweep, {static_cast<int>(i), static_cast<int>(j), static_cast<int>(k)});
    const auto share = [&](int x, int y, int z) {
      return shares[0][x][i] * shares[1][y][j] * shares[2][z][k];
    };
    return Scheme::energy(site, share);
  }
};

}  // namespace undula
