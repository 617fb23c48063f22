#include "solvers/monitors/sampling/interpolator.hpp"

#include <unordered_map>

#include "solvers/core/sorted.hpp"
#include "solvers/geometry/halves.hpp"

namespace undula {
namespace {

/// A map of a field on its own nodes then costs one read a point, not hundreds.
void drop_zeros_if_on_points(std::vector<Taps>& all) {
  const auto counts = [](double weight) { return weight != 0; };
  for (const Taps& taps : all) {
    if (std::count_if(taps.weights.begin(), taps.weights.end(), counts) > 1) return;
  }
  for (Taps& taps : all) {
    const auto only = std::find_if(taps.weights.begin(), taps.weights.end() - 1, counts);
    taps = {taps.first + (only - taps.weights.begin()), {*only}};
  }
}

Vec3 folded_position(const Grid& grid, const SamplePoints& points, const Index3& place) {
  Vec3 position{};
  for (int a = 0; a < 3; ++a) position[a] = grid[a].folded(points.coordinates[a][place[a]]);
  return position;
}

/// Adds the small boxes of a lattice's points that the guard watches.
void find_watched(const Grid& grid, const FaceGuard& guard, const SamplePoints& lattice, const Box& places,
                  std::vector<Box>& watched) {
  constexpr Index kFewPoints = 32;
  Box cells;
  for (int a = 0; a < 3; ++a) {
    const std::span coordinates(&lattice.coordinates[a][places.low[a]], places.extent(a));
    const auto [low, high] =
        std::ranges::minmax(coordinates, {}, [&](double at) { return grid[a].folded(at); });
    cells = cells.with_range(a, grid[a].cell_of(low), grid[a].cell_of(high) + 1);
  }
  if (!guard.watches(cells)) return;
  if (places.size() <= kFewPoints) return watched.push_back(places);
  for (const Box& half : halves_of(places)) find_watched(grid, guard, lattice, half, watched);
}

}  // namespace

Index SamplePoints::count() const {
  const Index along_x = std::ssize(coordinates[0]);
  return lattice ? along_x * std::ssize(coordinates[1]) * std::ssize(coordinates[2]) : along_x;
}

PointsNearFaces::PointsNearFaces(const Context& context, const FaceGuard& guard, int field,
                                 const SamplePoints& lattice) {
  const Grid& grid = context.scenario.grid;
  const Box all{{},
                {std::ssize(lattice.coordinates[0]), std::ssize(lattice.coordinates[1]),
                 std::ssize(lattice.coordinates[2])}};
  std::vector<Box> watched;
  if (!all.empty()) find_watched(grid, guard, lattice, all, watched);
  if (watched.empty()) return;
  std::array<std::vector<Taps>, 3> plain;
  for (int a = 0; a < 3; ++a) {
    for (const double coordinate : lattice.coordinates[a])
      plain[a].push_back(taps_at(sampling_of(context.physics, grid, field, a, false), coordinate));
  }
  for (const Box& some : watched) {
    for_each_point(some, [&](const Index3& place) {
      const auto is_changed = [&](int a) {
        Taps taps = plain[a][place[a]];
        guard.adjust(taps, folded_position(grid, lattice, place), field, a);
        return taps.first != plain[a][place[a]].first || taps.weights != plain[a][place[a]].weights;
      };
      if (!is_changed(0) && !is_changed(1) && !is_changed(2)) return;
      places.push_back(place_in(all, place));
      for (int a = 0; a < 3; ++a) points.coordinates[a].push_back(lattice.coordinates[a][place[a]]);
    });
  }
}

template <class Real>
Interpolator<Real>::Interpolator(const Context& context, const Layout& layout, const FaceGuard& guard,
                                 const FieldTerm& term, const SamplePoints& points)
    : layout_(layout) {
  const ArrayView& view = layout.view;
  task_.count = points.count();
  task_.lattice = points.lattice;
  for (int axis = 0; axis < 3; ++axis) {
    const AxisSampling sampling =
        sampling_of(context.physics, context.scenario.grid, term.field, axis, false);
    std::vector<Taps> all;
    // Receivers in lines and carpets share most of their coordinates.
    std::unordered_map<double, Taps> known;
    for (Index n = 0; n < std::ssize(points.coordinates[axis]); ++n) {
      const auto [place, fresh] = known.try_emplace(points.coordinates[axis][n]);
      if (fresh) place->second = (term.slope_axis == axis ? slope_taps_at : taps_at)(sampling, place->first);
      all.push_back(place->second);
      if (!points.lattice)
        guard.adjust(all.back(), folded_position(context.scenario.grid, points, {n, n, n}), term.field, axis);
    }
    drop_zeros_if_on_points(all);
    std::vector<Index> offsets;
    std::vector<Real> weights;
    const int width = all.empty() ? 0 : static_cast<int>(all.front().weights.size());
    for (const Taps& taps : all) {
      first_taps_[axis].push_back(taps.first);
      offsets.push_back((axis == 0 ? view.start : 0) + (taps.first - view.box.low[axis]) * view.stride[axis]);
      for (const double weight : taps.weights) weights.push_back(static_cast<Real>(weight));
    }
    offsets_[axis] = {context.backend, offsets};
    weights_[axis] = {context.backend, weights};
    task_.taps[axis] = {std::ssize(offsets), width, view.stride[axis], offsets_[axis].data(),
                        weights_[axis].data()};
  }
}

template <class Real>
void Interpolator<Real>::list_runs(std::vector<Index>& runs) const {
  const auto add = [&](const std::array<std::span<const Index>, 3>& firsts) {
    std::array<std::vector<Index>, 3> along;
    for (int axis = 0; axis < 3; ++axis) {
      const Index low = layout_.box().low[axis];
      const Index unit = axis == layout_.frame.row_axis ? kPackWidth : 1;
      for (const Index first : firsts[axis]) {
        const Index end = std::min(first + task_.taps[axis].width, layout_.box().high[axis]);
        for (Index tap = std::max(first, low); tap < end; ++tap)
          along[axis].push_back(tap - (tap - low) % unit);
      }
      sort_and_drop_repeats(along[axis]);
    }
    for_each_point({{}, {std::ssize(along[0]), std::ssize(along[1]), std::ssize(along[2])}},
                   [&](const Index3& n) {
                     runs.push_back(run_of(layout_, {along[0][n[0]], along[1][n[1]], along[2][n[2]]}));
                   });
  };
  if (task_.lattice) return add({first_taps_[0], first_taps_[1], first_taps_[2]});
  for (Index n = 0; n < count(); ++n)
    add({std::span(&first_taps_[0][n], 1), std::span(&first_taps_[1][n], 1),
         std::span(&first_taps_[2][n], 1)});
}

template <class Real>
Sample<Real> Interpolator<Real>::task(typename Sample<Real>::Part part, const Real* field,
                                      Real* values) const {
  Sample<Real> task = task_;
  task.part = part;
  task.field = field;
  task.values = values;
  return task;
}

template class Interpolator<float>;
template class Interpolator<double>;

}  // namespace undula
