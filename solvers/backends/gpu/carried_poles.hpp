#pragma once

#include "solvers/core/grid/pole_run.hpp"

namespace undula::gpu {

/// The most steps that a pass takes with poles, and the most rows of them that a run may then have.
inline constexpr int kMostStepsWithPoles = 2;
inline constexpr int kMostCarriedPoleRows = 48;

/// The dispersive state in one step of a pass. The first step reads one copy of it and the last writes the
/// other. Between them it lies in the thread's own memory, since the rim steps it too. Most runs
/// have nothing but the current of one pole, so that stays in registers.
template <class Pack>
struct PolesInStep : PoleRun {
  using Real = typename Pack::Real;

  static constexpr int kComponentsAtOnce = 3;

  const Real* before = nullptr;
  Real* after = nullptr;
  Pack* own = nullptr;
  std::array<Pack, 3>* first_current = nullptr;
  bool is_first = true;
  bool is_last = true;
  bool is_kept = true;

  UNDULA_INLINE Pack load(int row) const {
    return is_first ? Pack::load(before + row * kPackWidth) : own[row];
  }

  UNDULA_INLINE void store(int row, const Pack& value) const {
    if (!is_last) own[row] = value;
    if (is_last && is_kept) value.store(after + row * kPackWidth);
  }
  UNDULA_INLINE Pack current(int pole, int component) const {
    return pole == 0 ? (*first_current)[component] : load(current_row(pole) + component);
  }
  UNDULA_INLINE void store_current(int pole, int component, const Pack& value) const {
    if (pole == 0 && !is_last) {
      (*first_current)[component] = value;
    } else {
      store(current_row(pole) + component, value);
    }
  }
};

/// The same for a run with a common pack, of which the compiler may know much more.
template <class Pack>
struct LonePoleInStep : PolesInStep<Pack> {
  UNDULA_INLINE int poles() const { return PoleRun::poles() > 0 ? 1 : 0; }
  static UNDULA_INLINE bool screened() { return false; }
  static UNDULA_INLINE int magnetic() { return 0; }
  static UNDULA_INLINE int coefficient_of(int /*pole*/, PoleRows::Term term) { return PoleRows::of(0, term); }
  static UNDULA_INLINE int charge_row(int /*pole*/) { return 3; }
  UNDULA_INLINE Pack current(int /*pole*/, int component) const { return (*this->first_current)[component]; }
  UNDULA_INLINE void store_current(int /*pole*/, int component, const Pack& value) const {
    (*this->first_current)[component] = value;
    if (this->is_last) this->store(component, value);
  }
};

}  // namespace undula::gpu
