#pragma once

#include "solvers/backends/sweep.hpp"

// What a half-step of a high-order scheme reads, for kernels that fetch it ahead of time.
namespace undula {

template <class Scheme, int kHalf>
struct ColumnsOf {
  static constexpr int kCount = Scheme::template columns<kHalf>().size();

  static UNDULA_INLINE constexpr Column column(int n) {
    constexpr auto kColumns = Scheme::template columns<kHalf>();
    return n == 0 ? kColumns[0] : (n == 1 ? kColumns[1 % kCount] : kColumns[2 % kCount]);
  }

  /// -1 for a field that is read in its own plane alone.
  static UNDULA_INLINE constexpr int place_of(int field) {
    return column(0).field == field ? 0
                                    : (column(1).field == field ? 1 : (column(2).field == field ? 2 : -1));
  }
};

template <class Scheme, int kHalf>
inline constexpr Reads kReadsOf = [] {
  if constexpr (requires { Scheme::kReads; }) {
    return Scheme::kReads[kHalf];
  } else {
    return Reads{bits_of(0, Scheme::kFields), 0, {0, Scheme::kSecondDifferences ? 1 : 0}};
  }
}();

/// Visits the addresses that the update of a point is the first to read, as planes are taken in turn.
template <class Scheme, int kHalf, class Real, class Visit>
UNDULA_INLINE void for_each_stream(const Sweep<Real>& sweep, const std::array<int, 3>& at, std::uint32_t pack,
                                   const Visit& visit) {
  using Columns = ColumnsOf<Scheme, kHalf>;
  constexpr Reads kReads = kReadsOf<Scheme, kHalf>;
  constexpr int kMostFields = 32;
  const Index offset = sweep.offset(at);
  UNDULA_UNROLL
  for (int field = 0; field < kMostFields; ++field) {
    if (((kReads.fields | kReads.fields_around) >> field & 1U) == 0) continue;
    const int lead = (kReads.fields_around >> field & 1U) != 0 ? Scheme::kRadius
                     : Columns::place_of(field) < 0            ? 0
                                                    : Columns::column(Columns::place_of(field)).last;
    visit(sweep.state + offset + field * sweep.field_size + lead * sweep.axis[2].stride);
  }
  // Half 0 reads the first of the dense arrays, and half 1 the others; all but the second are averaged.
  UNDULA_UNROLL
  for (int n = kHalf; n < (kHalf == 0 && Scheme::kDenseArrays > 0 ? 1 : Scheme::kDenseArrays); ++n) {
    visit(sweep.dense + offset + n * sweep.field_size + (n != 1 ? sweep.axis[2].stride : 0));
  }
  UNDULA_UNROLL
  for (int n = kReads.coefficients.first; n < kReads.coefficients.end; ++n)
    visit(sweep.coefficients(pack, at[0]) + n * kPackWidth);
}

}  // namespace undula
