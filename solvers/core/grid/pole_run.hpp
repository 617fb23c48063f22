#pragma once

#include <cstdint>

#include "solvers/core/grid/layout.hpp"
#include "solvers/core/portable.hpp"

namespace undula {

/// Where the pack of a dispersive run goes on after the coefficients that every run has. Each name is the
/// first of three rows, one for each component.
struct PoleRows {
  static constexpr int kScreening = 9;
  static constexpr int kFirstPole = 12;

  /// Counted from a pole's first row.
  enum Term { kDirect = 0, kDriving = 3, kDamping = 6, kRestoring = 9, kInPole = 12 };

  static UNDULA_INLINE constexpr int of(int pole, Term term) { return kFirstPole + pole * kInPole + term; }
};

/// Where the dispersive state of one run of kPackWidth points lies, in rows of that many values. Each has
/// three rows: the current of each magnetic pole; the screening field if there is one; then for each electric
/// pole its current, and its charge if it is among the first `resonant`.
struct alignas(8) PoleRun {
  struct Counts {
    unsigned poles = 0;  ///< The electric ones.
    unsigned resonant = 0;
    bool screened = false;
    unsigned magnetic = 0;
    unsigned first_electric = 0;  ///< In the pack, where every run has room for the job's magnetic poles.

    std::uint32_t packed() const {
      return poles | resonant << 6U | (screened ? 1U << 12U : 0) | magnetic << 18U | first_electric << 24U;
    }
  };

  std::uint32_t first_row = 0;
  std::uint32_t counts = 0;  ///< One word, since a GPU would give each count a register.

  UNDULA_INLINE int poles() const { return count_at(0); }
  UNDULA_INLINE int resonant() const { return count_at(6); }
  UNDULA_INLINE bool screened() const { return count_at(12) != 0; }
  UNDULA_INLINE int magnetic() const { return count_at(18); }
  UNDULA_INLINE int coefficient_of(int pole, PoleRows::Term term) const {
    return PoleRows::of(count_at(24) + pole, term);
  }

  UNDULA_INLINE int screening_row() const { return 3 * magnetic(); }
  UNDULA_INLINE int current_row(int pole) const {
    return 3 * (magnetic() + count_at(12) + pole + (pole < resonant() ? pole : resonant()));
  }
  UNDULA_INLINE int charge_row(int pole) const { return current_row(pole) + 3; }
  UNDULA_INLINE int rows() const { return current_row(poles()); }

  /// Of a point's value in the first row; `index` is that of the point along its row.
  UNDULA_INLINE std::uint64_t offset(unsigned index) const {
    return std::uint64_t{first_row} * kPackWidth + index % kPackWidth;
  }

 private:
  UNDULA_INLINE int count_at(unsigned bit) const { return static_cast<int>(counts >> bit & 0x3fU); }
};

/// What a point update sees of that state, where it is stepped in place.
template <class Pack>
struct PolesAt : PoleRun {
  using Real = typename Pack::Real;

  /// A GPU that loads from a line which it has just written to runs at half the speed.
  static constexpr int kComponentsAtOnce = 3;

  UNDULA_INLINE PolesAt(const PoleRun& run, Real* state, unsigned index)
      : PoleRun(run), first_(state + offset(index)) {}

  UNDULA_INLINE Pack load(int row) const { return Pack::load(first_ + row * kPackWidth); }
  UNDULA_INLINE void store(int row, const Pack& value) const { value.store(first_ + row * kPackWidth); }
  UNDULA_INLINE Pack current(int pole, int component) const { return load(current_row(pole) + component); }
  UNDULA_INLINE void store_current(int pole, int component, const Pack& value) const {
    store(current_row(pole) + component, value);
  }

 private:
  Real* first_;
};

}  // namespace undula
