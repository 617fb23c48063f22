#pragma once

#include <cstdint>

#include "solvers/core/grid/layout.hpp"
#include "solvers/core/grid/scheme.hpp"
#include "solvers/core/portable.hpp"

namespace undula {

struct BoxEdits;

/// A run of kPackWidth points that a source drives or a monitor reads. Each has a slot for that, or -1.
struct Mark {
  int run = 0;  ///< Along its row.
  int driven = -1;
  int tapped = -1;
};

/// What a GPU asks of every run at every plane, in one word.
struct MarkInBrief {
  std::uint32_t bits = 0;

  static MarkInBrief of(const Mark& mark) {
    return {static_cast<std::uint32_t>(mark.driven + 1) << 1U | (mark.tapped >= 0 ? 1U : 0U)};
  }
  UNDULA_INLINE int driven() const { return static_cast<int>(bits >> 1U) - 1; }
  UNDULA_INLINE bool is_tapped() const { return (bits & 1U) != 0; }
};

/// Several steps in one pass over memory. The fields between them exist only inside the kernel, so it
/// adds the sources itself, and copies out ("taps") what monitors need.
template <class Real>
struct Pass {
  int steps = 1;
  int fields = 0;                          ///< In a driven slot, which is laid out [field][point].
  FieldRange early;                        ///< Those that are driven before a step; the others are after it.
  FieldRange tapped;                       ///< Those in a tapped slot.
  const int* first_mark_of_row = nullptr;  ///< One more than there are rows; null if nothing is marked.
  const Mark* marks = nullptr;             ///< By row, then run.
  const MarkInBrief* mark_of_run = nullptr;  ///< Of all runs; null likewise.
  const Real* increments = nullptr;          ///< By step, then driven slot.
  Real* taps = nullptr;                      ///< By step, then tapped slot.
  Index driven_slots = 0;
  Index tapped_slots = 0;
  unsigned tapped_steps = 0;  ///< One bit for each step whose result is wanted.

  const BoxEdits* edits = nullptr;  ///< For the CPU alone.

  UNDULA_INLINE int slot_size() const { return fields * kPackWidth; }
  UNDULA_INLINE int tap_size() const { return (tapped.end - tapped.first) * kPackWidth; }

  /// The first of a row's marks, and one past its last.
  UNDULA_INLINE std::array<int, 2> marks_in(Index row) const {
    if (first_mark_of_row == nullptr) return {};
    return {first_mark_of_row[row], first_mark_of_row[row + 1]};
  }

  /// The number of the mark on a run, or -1.
  UNDULA_INLINE int find_mark(const std::array<int, 2>& in_row, int run) const {
    for (int low = in_row[0], high = in_row[1]; low < high;) {
      const int middle = (low + high) / 2;
      if (marks[middle].run == run) return middle;
      if (marks[middle].run < run) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return -1;
  }

  /// Both are null where there is nothing to do.
  UNDULA_INLINE const Real* increments_of(const Mark& mark, int step) const {
    return mark.driven < 0 ? nullptr : increments + (step * driven_slots + mark.driven) * slot_size();
  }
  UNDULA_INLINE Real* taps_of(const Mark& mark, int step) const {
    const bool wanted = mark.tapped >= 0 && (tapped_steps >> step & 1U) != 0;
    return wanted ? taps + (step * tapped_slots + mark.tapped) * tap_size() : nullptr;
  }
};

}  // namespace undula
