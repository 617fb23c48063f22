#pragma once

#include "solvers/engine/sources/source_set.hpp"

namespace undula {

/// What lets sources and monitors into a pass of several steps; see Pass.
template <class Real>
class MarkedRuns {
 public:
  /// `tapped` numbers runs as run_of() does, in any order. The sources must outlive this.
  MarkedRuns(const Context& context, const Layout& layout, const std::array<SourceSet<Real>*, 2>& sources,
             std::vector<Index> tapped, FieldRange tapped_fields, int longest_pass);

  /// Queues the sources' increments. Bit n of `observed` says that monitors look after n + 1 steps.
  Pass<Real> prepare(Index first_step, int steps, unsigned observed);

  /// After that pass, shows `look` the fields of each step, counted from 0, in the tapped runs. Those are
  /// as they were once it has seen the last.
  void replay(Real* fields, Index field_size, const std::function<void(int step)>& look) const;

 private:
  Backend& backend_;
  std::array<SourceSet<Real>*, 2> sources_;
  std::array<Buffer<Index>, 2> places_;  ///< Of each source set's points, among the increments.
  Buffer<int> first_mark_of_row_;
  Buffer<Mark> marks_;
  Buffer<MarkInBrief> mark_of_run_;
  Buffer<Index> offset_of_tap_;
  Buffer<Real> increments_;
  Buffer<Real> taps_;
  Pass<Real> pass_;
};

}  // namespace undula
