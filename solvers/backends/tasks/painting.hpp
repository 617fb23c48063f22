#pragma once

#include "solvers/backends/tasks/sparse.hpp"
#include "solvers/core/grid/node_rule.hpp"
#include "solvers/core/grid/sample_place.hpp"
#include "solvers/core/numbers.hpp"

// The tasks that take models to the nodes, and derivatives back from there.
namespace undula {

/// Reads a medium at the nodes of a block, by their indices along x, y and z.
template <class Real>
struct NodeReader {
  /// What the nodes at one index along an axis have in common.
  struct Slice {
    std::array<SamplePlace, 3> places{};  ///< By property.
    WallWeights wall;
  };

  std::array<const Slice*, 3> slices{};
  std::array<const Real*, 3> samples{};  ///< By property; null where it is a constant.
  std::array<double, 3> constants{};

  UNDULA_INLINE NodeRule::Node operator()(const Index3& at) const {
    const Slice& x = slices[0][at[0]];
    const Slice& y = slices[1][at[1]];
    const Slice& z = slices[2][at[2]];
    NodeRule::Node node{constants, {x.wall, y.wall, z.wall}};
    UNDULA_UNROLL
    for (int p = 0; p < 3; ++p) {
      if (samples[p] == nullptr) continue;
      node.properties[p] = interpolate({x.places[p], y.places[p], z.places[p]},
                                       [&](Index offset) UNDULA_LAMBDA { return samples[p][offset]; });
    }
    return node;
  }
};

/// Writes the arrays of a rule at each node of a block.
template <class Real>
struct PaintNodes {
  Index count = 0;
  Index3 extents{};
  NodeReader<Real> reader;
  NodeRule rule;
  Real* first = nullptr;
  Index3 strides{};
  Index between_arrays = 0;

  UNDULA_INLINE void operator()(Index n) const {
    const Index3 at = indices_of(n, extents);
    const std::array<double, NodeRule::kMostArrays> values = rule.arrays(reader(at));
    UNDULA_UNROLL
    for (int array = 0; array < NodeRule::kMostArrays; ++array) {
      if (array < rule.array_count())
        first[array * between_arrays + offset_at(at, strides)] = static_cast<Real>(values[array]);
    }
  }
};

/// Follows lines of runs, and points each run at the pack of the one before it where the two are equal.
template <class Real>
struct SharePacks {
  Index count = 0;   ///< Of the lines.
  Index stride = 0;  ///< Between the runs of a line. So many lines lie side by side.
  Index length = 0;
  Index pack_size = 0;
  const Real* packs = nullptr;
  std::uint32_t* pack_of_run = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    std::uint32_t* run = pack_of_run + n / stride * stride * length + n % stride;
    for (Index along = 1; along < length; ++along, run += stride) {
      const Real* before = packs + run[0] * pack_size;
      const Real* pack = packs + run[stride] * pack_size;
      Index alike = 0;
      while (pack != before && alike < pack_size && pack[alike] == before[alike]) ++alike;
      if (alike == pack_size) run[stride] = run[0];
    }
  }
};

/// The derivative of an objective by one property at each node of a block, from the sums of the products of
/// forward and adjoint fields at the points around it.
template <class Real>
struct SlopesAtNodes {
  struct Product {
    const Real* sums = nullptr;  ///< Null if its fields are idle.
    std::array<int, 3> stagger{};
  };

  Index count = 0;
  Index3 extents{};  ///< Of the nodes. The points start with them, and end one sooner unless they are one.
  NodeReader<Real> reader;
  NodeRule rule;
  int property = 0;
  std::array<Product, NodeRule::kMostProducts> products{};
  Index3 strides{};                                      ///< Of the sums.
  std::array<std::array<const double*, 2>, 3> widths{};  ///< Of the points' cells: by axis, then stagger.
  double* slopes = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    constexpr double kShare = 1e-5;
    const Index3 at = indices_of(n, extents);
    NodeRule::Node node = reader(at);
    const double value = node.properties[property];
    node.properties[property] = value * (1 - kShare);
    const std::array<double, NodeRule::kMostProducts> below = rule.impedance_terms(node);
    node.properties[property] = value * (1 + kShare);
    const std::array<double, NodeRule::kMostProducts> above = rule.impedance_terms(node);
    double change = 0;
    for (int p = 0; p < NodeRule::kMostProducts; ++p) {
      if (products[p].sums != nullptr && above[p] != below[p])
        change += sum_around(at, products[p]) * (above[p] - below[p]);
    }
    slopes[n] = change / (2 * kShare * value);
  }

  UNDULA_INLINE double sum_around(const Index3& node, const Product& product) const {
    double sum = 0;
    for (int k = 0; k <= product.stagger[2]; ++k) {
      for (int j = 0; j <= product.stagger[1]; ++j) {
        for (int i = 0; i <= product.stagger[0]; ++i) {
          Index3 point{node[0] - i, node[1] - j, node[2] - k};
          double volume = 1;
          UNDULA_UNROLL
          for (int a = 0; a < 3; ++a) {
            // Along a collapsed axis the node is at both ends of its point.
            if (extents[a] == 1) point[a] = 0;
            const bool is_held = extents[a] == 1 || (point[a] >= 0 && point[a] < extents[a] - 1);
            volume *= is_held ? widths[a][product.stagger[a]][point[a]] : 0;
          }
          if (volume != 0) sum += volume * product.sums[offset_at(point, strides)];
        }
      }
    }
    return sum;
  }
};

/// Multiplies a block along one axis by a sparse matrix.
struct MixAlongAxis {
  Index count = 0;
  Index3 extents{};  ///< Of the result.
  int axis = 0;
  WeightedSums<double> sums;  ///< By index along that axis.
  const double* values = nullptr;
  Index3 strides{};  ///< Of those; zero along the axis.
  double* result = nullptr;

  UNDULA_INLINE void operator()(Index n) const {
    const Index3 at = indices_of(n, extents);
    result[n] = sums(at[axis], values + offset_at(at, strides));
  }
};

}  // namespace undula
