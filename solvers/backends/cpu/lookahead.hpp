#pragma once

#include "solvers/backends/sweep.hpp"

namespace undula::UNDULA_INSTRUCTION_SET {

/// One row of a vector's three fields, to be fetched while another row is worked on.
template <class Real>
struct LaterRows {
  const Real* first;  ///< Null for none.
  Index stride;

  UNDULA_INLINE void prefetch(Index i) const {
    if (first == nullptr) return;
    UNDULA_UNROLL
    for (int n = 0; n < 3; ++n) __builtin_prefetch(first + n * stride + i, 1, 2);
  }
};

/// The rows that the next front of a skewed pass will be the first to read. They are handed out evenly,
/// so that memory is busy during all the steps, and not only during the first.
template <class Scheme, class Real>
class Lookahead {
 public:
  UNDULA_INLINE Lookahead(const Sweep<Real>& sweep, int first, int band, int front)
      : sweep_(sweep),
        first_(first),
        front_(front),
        j_(first > sweep.pass.steps ? first - sweep.pass.steps : 0),
        end_(first + band < sweep.axis[1].count ? first + band + 1 : sweep.axis[1].count),
        period_(band * sweep.pass.steps / (band + sweep.pass.steps + 1)) {}

  /// Called for each half-step of each row.
  UNDULA_INLINE LaterRows<Real> next() {
    if (j_ >= end_ || --wait_ > 0) return {nullptr, 0};
    wait_ = period_;
    // Later steps reach back into the rows of the band before.
    const std::array at{0, j_, front_ - (j_ < first_ ? first_ - j_ - 1 : 0)};
    const Real* row = sweep_.state + sweep_.offset(at);
    fetch_layers(at);
    second_ = !second_;
    // The first vector is needed one plane further on.
    if (second_) return {row + sweep_.axis[2].stride, sweep_.field_size};
    __builtin_prefetch(sweep_.pack_of_run + sweep_.row_of(at) * (sweep_.axis[0].count / kPackWidth));
    ++j_;
    return {row + 3 * sweep_.field_size, sweep_.field_size};
  }

 private:
  UNDULA_INLINE void fetch_layers(const std::array<int, 3>& at) const {
    constexpr int kEach = Scheme::kLayerMemories / 2;
    for (int axis = 0; axis < 3; ++axis) {
      const SweepAxis<Real>& along = sweep_.axis[axis];
      if (axis > 0 && !along.in_layer(at[axis])) continue;
      const Index row =
          axis > 0 ? sweep_.memory_offset(axis, at)
                   : along.memory_start + at[1] * along.memory_stride[1] + at[2] * along.memory_stride[2];
      for (int n = second_ ? kEach : 0; n < (second_ ? 2 * kEach : kEach); ++n) {
        for (Index i = 0; i < along.memory_stride[1]; i += 64 / sizeof(Real))
          __builtin_prefetch(sweep_.state + row + n * along.memory_size + i, 1, 2);
      }
    }
  }

  const Sweep<Real>& sweep_;
  int first_;
  int front_;
  int j_;
  int end_;
  int period_;
  int wait_ = 0;
  bool second_ = false;  ///< Whether the row's second vector comes next.
};

}  // namespace undula::UNDULA_INSTRUCTION_SET
