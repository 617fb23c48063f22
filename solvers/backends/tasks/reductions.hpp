#pragma once

#include <cstring>
#include <type_traits>
#include <variant>

#include "solvers/backends/lanes.hpp"
#include "solvers/backends/site.hpp"
#include "solvers/backends/tasks/tasks.hpp"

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
    __builtin_memcpy(&bits, &magnitude, sizeof bits);
    return bits;
  }
  static UNDULA_INLINE Result combine(Result a, Result b) { return a > b ? a : b; }
  static UNDULA_INLINE double finish(Result bits) {
    Real magnitude = 0;
    __builtin_memcpy(&magnitude, &bits, sizeof bits);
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

/// The sum, over some values, of each times a weighted sum of others.
template <class Real>
struct SumOfProducts : Summation {
  Index3 extents{};
  const Index* offset = nullptr;
  WeightedSums<Real> sums;
  const Real* state = nullptr;

  UNDULA_INLINE double operator()(Index n, Index /*j*/, Index /*k*/) const {
    return double{state[offset[n]]} * sums(n, state);
  }
};

using Reduction =
    std::variant<PeakMagnitude<float>, PeakMagnitude<double>, SourceOverlap<float>, SourceOverlap<double>,
                 SumOfProducts<float>, SumOfProducts<double>, Greatest, SumOverPairs, Fingerprint>;

/// What the energy needs to know of the cells along one storage axis, by index.
struct AxisShares {
  std::array<const double*, 2> share{};  ///< By stagger: how much of the cell counts.
  std::array<int, 2> free_faces{-1, -1};
  // The points that it owns. The sum goes over these, so that its order does not depend on the halo.
  int first = 0;
  int count = 0;
};
using CellShares = std::array<AxisShares, 3>;

struct EnergyCell {
  const CellShares& shares;
  std::array<int, 3> at;

  UNDULA_INLINE double share(int x, int y, int z) const {
    return shares[0].share[x][at[0]] * shares[1].share[y][at[1]] * shares[2].share[z][at[2]];
  }

  UNDULA_INLINE bool is_on_free_face(int a) const {
    return at[a] == shares[a].free_faces[0] || at[a] == shares[a].free_faces[1];
  }

  UNDULA_INLINE int free_faces() const {
    int count = 0;
    UNDULA_UNROLL
    for (int a = 0; a < 3; ++a) count += is_on_free_face(a) ? 1 : 0;
    return count;
  }
};

/// A scheme's energy, in its own unit. Each physics instantiates this beside its kernels.
template <class Scheme, class Real>
struct EnergySum : Summation {
  Index3 extents{};
  Sweep<Real> sweep;
  CellShares shares{};

  EnergySum(const Sweep<Real>& in_place, const CellShares& cell_shares)
      : extents{cell_shares[0].count, cell_shares[1].count, cell_shares[2].count},
        sweep(in_place),
        shares(cell_shares) {}

  UNDULA_INLINE double operator()(Index i, Index j, Index k) const {
    using Site = MemorySite<Scheme, Lanes<Real, 1>, Stretching::scaled>;
    const EnergyCell cell{shares,
                          {shares[0].first + static_cast<int>(i), shares[1].first + static_cast<int>(j),
                           shares[2].first + static_cast<int>(k)}};
    // Points in the layers count for nothing, whatever they hold.
    if (cell.share(0, 0, 0) == 0) return 0;
    return Scheme::energy(Site(sweep, cell.at, Site::pack_at(sweep, cell.at)), cell);
  }
};

}  // namespace undula
