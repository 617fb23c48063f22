#include "solvers/engine/marked_runs.hpp"

#include <numeric>

namespace undula {
namespace {

void sort_and_drop_repeats(std::vector<Index>& runs) {
  std::sort(runs.begin(), runs.end());
  runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
}

int slot_of(Index run, const std::vector<Index>& sorted) {
  const auto found = std::lower_bound(sorted.begin(), sorted.end(), run);
  return found != sorted.end() && *found == run ? static_cast<int>(found - sorted.begin()) : -1;
}

template <class Real>
Buffer<Real> zeros(Backend& backend, Index size) {
  Buffer<Real> buffer(backend, size);
  if (size > 0) backend.zero(buffer.data(), buffer.bytes());
  return buffer;
}

}  // namespace

template <class Real>
MarkedRuns<Real>::MarkedRuns(Backend& backend, const Layout& layout,
                             const std::array<SourceSet<Real>*, 2>& sources, std::vector<Index> tapped,
                             int longest_pass)
    : backend_(backend), field_size_(layout.size), sources_(sources) {
  std::vector<Index> driven;
  for (const SourceSet<Real>* set : sources) {
    for (const auto& point : set->driven()) driven.push_back(point.run);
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
  std::vector<Index> offset_of_tap;
  for (const Index run : marked) {
    const Index row = run / (extents[0] / kPackWidth);
    const Index in_row = run % (extents[0] / kPackWidth);
    ++first_mark_of_row[row + 1];
    marks.push_back({static_cast<int>(in_row), slot_of(run, driven), slot_of(run, tapped)});
    if (marks.back().tapped < 0) continue;
    offset_of_tap.push_back(layout.view.start + in_row * kPackWidth + row % extents[1] * stride[1] +
                            row / extents[1] * stride[2]);
  }
  std::partial_sum(first_mark_of_row.begin(), first_mark_of_row.end(), first_mark_of_row.begin());

  constexpr Index kSlotSize = Pass<Real>::kSlotSize;
  for (std::size_t n = 0; n < sources.size(); ++n) {
    std::vector<Index> places;
    for (const auto& point : sources[n]->driven())
      places.push_back(slot_of(point.run, driven) * kSlotSize + point.slot * kPackWidth + point.lane);
    places_[n] = {backend, places};
  }
  first_mark_of_row_ = {backend, first_mark_of_row};
  marks_ = {backend, marks};
  offset_of_tap_ = {backend, offset_of_tap};
  increments_ = zeros<Real>(backend, longest_pass * std::ssize(driven) * kSlotSize);
  taps_ = zeros<Real>(backend, longest_pass * std::ssize(tapped) * kSlotSize);
  pass_ = {1,
           first_mark_of_row_.data(),
           marks_.data(),
           increments_.data(),
           taps_.data(),
           std::ssize(driven),
           std::ssize(tapped)};
}

template <class Real>
Pass<Real> MarkedRuns<Real>::prepare(Index first_step, int steps, unsigned observed) {
  for (std::size_t n = 0; n < sources_.size(); ++n) {
    backend_.run(PlanIncrements<Real>{places_[n].size(), sources_[n]->points_in(first_step, steps),
                                      places_[n].data(), pass_.driven_slots * Pass<Real>::kSlotSize, steps,
                                      increments_.data()});
  }
  pass_.steps = steps;
  pass_.tapped_steps = observed == 0 ? 0 : observed | 1U << (steps - 1);
  return pass_;
}

template <class Real>
void MarkedRuns<Real>::restore(int step, Real* fields) const {
  const Index values = pass_.tapped_slots * Pass<Real>::kSlotSize;
  backend_.run(
      RestoreTaps<Real>{values, offset_of_tap_.data(), field_size_, taps_.data() + step * values, fields});
}

template class MarkedRuns<float>;
template class MarkedRuns<double>;

}  // namespace undula
