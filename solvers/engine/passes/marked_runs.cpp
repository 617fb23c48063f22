#include "solvers/engine/passes/marked_runs.hpp"

#include <numeric>

#include "solvers/core/sorted.hpp"

namespace undula {
namespace {

int slot_of(Index run, const std::vector<Index>& sorted) {
  const auto found = std::lower_bound(sorted.begin(), sorted.end(), run);
  return found != sorted.end() && *found == run ? static_cast<int>(found - sorted.begin()) : -1;
}

}  // namespace

template <class Real>
MarkedRuns<Real>::MarkedRuns(const Context& context, const Layout& layout,
                             const std::array<SourceSet<Real>*, 2>& sources, std::vector<Index> tapped,
                             FieldRange tapped_fields, int longest_pass)
    : backend_(context.backend), sources_(sources) {
  pass_.tapped = tapped_fields;
  pass_.early.first = std::numeric_limits<int>::max();
  for (const FieldInfo& field : context.physics.fields()) {
    pass_.fields = std::max(pass_.fields, field.slot + 1);
    if (field.at_half_steps)
      pass_.early = {std::min(pass_.early.first, field.slot), std::max(pass_.early.end, field.slot + 1)};
  }
  std::vector<Index> driven;
  for (const SourceSet<Real>* set : sources) {
    for (const auto& point : set->driven()) {
      driven.push_back(point.run);
      pass_.fields = std::max(pass_.fields, point.slot + 1);
    }
  }
  sort_and_drop_repeats(driven);
  sort_and_drop_repeats(tapped);
  std::vector<Index> marked;
  std::set_union(driven.begin(), driven.end(), tapped.begin(), tapped.end(), std::back_inserter(marked));
  if (marked.empty()) return;

  const Index3 extents = layout.padded_extents();
  const Index3 stride = layout.frame.to_storage(layout.view.stride);
  std::vector<int> first_mark_of_row(extents[1] * extents[2] + 1);
  std::vector<Mark> marks;
  std::vector<MarkInBrief> mark_of_run(extents[0] / kPackWidth * extents[1] * extents[2]);
  std::vector<Index> offset_of_tap;
  for (const Index run : marked) {
    const Index row = run / (extents[0] / kPackWidth);
    const Index in_row = run % (extents[0] / kPackWidth);
    ++first_mark_of_row[row + 1];
    marks.push_back({static_cast<int>(in_row), slot_of(run, driven), slot_of(run, tapped)});
    mark_of_run[run] = MarkInBrief::of(marks.back());
    if (marks.back().tapped < 0) continue;
    offset_of_tap.push_back(layout.view.start + in_row * kPackWidth + row % extents[1] * stride[1] +
                            row / extents[1] * stride[2]);
  }
  std::partial_sum(first_mark_of_row.begin(), first_mark_of_row.end(), first_mark_of_row.begin());

  const Index slot_size = pass_.slot_size();
  for (std::size_t n = 0; n < sources.size(); ++n) {
    std::vector<Index> places;
    for (const auto& point : sources[n]->driven())
      places.push_back(slot_of(point.run, driven) * slot_size + point.slot * kPackWidth + point.lane);
    places_[n] = {backend_, places};
  }
  first_mark_of_row_ = {backend_, first_mark_of_row};
  marks_ = {backend_, marks};
  mark_of_run_ = {backend_, mark_of_run};
  offset_of_tap_ = {backend_, offset_of_tap};
  increments_ = Buffer<Real>::zeros(backend_, longest_pass * std::ssize(driven) * slot_size);
  taps_ = Buffer<Real>::zeros(backend_, longest_pass * std::ssize(tapped) * pass_.tap_size());
  pass_.first_mark_of_row = first_mark_of_row_.data();
  pass_.marks = marks_.data();
  pass_.mark_of_run = mark_of_run_.data();
  pass_.increments = increments_.data();
  pass_.taps = taps_.data();
  pass_.driven_slots = std::ssize(driven);
  pass_.tapped_slots = std::ssize(tapped);
}

template <class Real>
Pass<Real> MarkedRuns<Real>::prepare(Index first_step, int steps, unsigned observed) {
  for (std::size_t n = 0; n < sources_.size(); ++n) {
    backend_.run(PlanIncrements<Real>{places_[n].size(), sources_[n]->points_in(first_step, steps),
                                      places_[n].data(), pass_.driven_slots * pass_.slot_size(), steps,
                                      increments_.data()});
  }
  pass_.steps = steps;
  pass_.tapped_steps = observed & ((1U << (steps - 1)) - 1);
  return pass_;
}

template <class Real>
void MarkedRuns<Real>::replay(Real* fields, Index field_size,
                              const std::function<void(int step)>& look) const {
  const Index values = pass_.tapped_slots * pass_.tap_size();
  const auto move = [&](int step, bool into_fields) {
    backend_.run(MoveTaps<Real>{values, offset_of_tap_.data(), pass_.tap_size(), field_size,
                                taps_.data() + step * values, fields + pass_.tapped.first * field_size,
                                into_fields});
  };
  // The kernel's own taps of the last step would lack what the halo has received since.
  const int last = pass_.steps - 1;
  const unsigned restored = pass_.tapped_steps == 0 ? 0 : pass_.tapped_steps | 1U << last;
  if (restored != 0) move(last, false);
  for (int step = 0; step <= last; ++step) {
    if ((restored >> step & 1U) != 0) move(step, true);
    look(step);
  }
}

template class MarkedRuns<float>;
template class MarkedRuns<double>;

}  // namespace undula
