#include "solvers/geometry/painter.hpp"

#include <atomic>
#include <exception>
#include <map>
#include <mutex>
#include <string_view>
#include <unordered_map>

namespace undula {
namespace {

/// Without a pool, short packs lie in the order of their runs, so that a kernel streams through them. Longer
/// ones need not, and an even box has only one.
bool has_a_pack_for_each_run(const Scenario& scenario, const CoefficientRule& rule) {
  return !pools_packs(scenario, rule) && rule.count == 1;
}

/// Stores each distinct pack once.
template <class Real>
class PackPool {
 public:
  /// Packs are numbered by where they start, in so many values.
  PackPool(UnfilledVector<Real>& packs, std::size_t unit) : packs_(packs), unit_(unit) {}

  std::uint32_t add(const std::vector<Real>& pack) {
    const std::string_view bytes(reinterpret_cast<const char*>(pack.data()), pack.size() * sizeof(Real));
    const std::size_t hash = std::hash<std::string_view>{}(bytes);
    const std::lock_guard lock(mutex_);
    const auto [first, last] = by_hash_.equal_range(hash);
    for (auto known = first; known != last; ++known) {
      const std::size_t start = known->second * unit_;
      if (start + pack.size() <= packs_.size() && std::equal(pack.begin(), pack.end(), &packs_[start]))
        return known->second;
    }
    const auto index = static_cast<std::uint32_t>(packs_.size() / unit_);
    packs_.insert(packs_.end(), pack.begin(), pack.end());
    by_hash_.emplace(hash, index);
    return index;
  }

 private:
  UnfilledVector<Real>& packs_;
  std::size_t unit_;
  std::unordered_multimap<std::size_t, std::uint32_t> by_hash_;
  std::mutex mutex_;
};

/// Halves the grid again and again, dropping the solids that each half cannot see, until a part is
/// uniform or a single run. The cost then follows the interfaces, not cells times solids.
template <class Real>
class Painter {
 public:
  Painter(const Scenario& scenario, const Layout& layout, const CoefficientRule& rule,
          PackedCoefficients<Real>& result)
      : scenario_(scenario),
        medium_(scenario, layout.box()),
        layout_(layout),
        rule_(rule),
        row_axis_(layout.frame.row_axis),
        deduplicates_(pools_packs(scenario, rule)),
        by_run_(has_a_pack_for_each_run(scenario, rule)),
        result_(result),
        pool_(result.packs, static_cast<std::size_t>(result.count) * kPackWidth) {
    if (!deduplicates_) result.packs.resize(result.pack_of_run.size() * rule.count * kPackWidth);
  }

  void paint(const Scene& outer, const Box& box) noexcept {
    try {
      divide(outer.around(box.grown(rule_.reach)), box);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }

  /// Drops the room that no pack has needed.
  void trim() {
    if (!deduplicates_ && !by_run_) result_.packs.resize(std::size_t{next_pack_} * rule_.count * kPackWidth);
  }

  std::exception_ptr failure;  ///< An exception may not leave an OpenMP task.

 private:
  void divide(const Scene& scene, const Box& box) {
    constexpr Index kPointsWorthATask = 1 << 14;
    Index3 runs = box.extents();
    runs[row_axis_] = divide_up(runs[row_axis_], kPackWidth);
    const bool even = !by_run_ && is_even(scene, box);
    // All that is left to tell apart there is the depth into the layers, and a pack holds a whole run of
    // that.
    for (int axis = 0; axis < 3 && even; ++axis) runs[axis] = damps_poles(scene, box, axis) ? runs[axis] : 1;
    if (runs == Index3{1, 1, 1}) return fill(box, pack_at(scene, box), even);

    int longest = 0;
    for (int axis = 1; axis < 3; ++axis) {
      if (runs[longest] == 1 || (runs[axis] > 1 && box.extent(axis) > box.extent(longest))) longest = axis;
    }
    const Index middle = box.low[longest] + runs[longest] / 2 * (longest == row_axis_ ? kPackWidth : 1);
    const Box lower = box.with_range(longest, box.low[longest], middle);
    const Box upper = box.with_range(longest, middle, box.high[longest]);
    if (box.size() < kPointsWorthATask) {
      paint(scene, lower);
      paint(scene, upper);
      return;
    }
#pragma omp task shared(scene)
    paint(scene, lower);
    paint(scene, upper);
#pragma omp taskwait
  }

  /// Whether all the points of a box have the same coefficients.
  bool is_even(const Scene& scene, const Box& box) const {
    return scene.uniform() && !scenario_.materials[scene.backdrop()].varies() && !meets_a_wall(box) &&
           !(rule_.is_irregular && rule_.is_irregular(box));
  }

  bool damps_poles(const Scene& scene, const Box& box, int a) const {
    const Axis& axis = scenario_.grid[a];
    const auto damps = [&](Side side) { return axis.stretch[side] && axis.stretch[side]->pole_damping > 0; };
    return rule_.follows_layers && scenario_.materials[scene.backdrop()].poles &&
           ((box.low[a] < 0 && damps(kLow)) || (box.high[a] > axis.cells && damps(kHigh)));
  }

  bool meets_a_wall(const Box& box) const {
    for (int a = 0; a < 3 && rule_.differs_on_walls; ++a) {
      const Axis& axis = scenario_.grid[a];
      // The second row from a wall may differ too.
      if ((box.low[a] <= 1 && is_wall(axis.boundary[kLow])) ||
          (box.high[a] > axis.cells - 2 && is_wall(axis.boundary[kHigh])))
        return true;
    }
    return false;
  }

  /// The pack of the first run of a box. Padding repeats the last point.
  std::vector<Real> pack_at(const Scene& scene, const Box& box) const {
    std::vector<Real> pack(static_cast<std::size_t>(rule_.count) * kPackWidth);
    std::vector<double> coefficients(rule_.count);
    int uniform_in = -1;
    Index3 point = box.low;
    for (int lane = 0; lane < kPackWidth; ++lane, ++point[row_axis_]) {
      if (box.contains(point)) {
        const Scene around = scene.uniform() ? scene : scene.around(Box::of(point).grown(rule_.reach));
        const bool uniform =
            is_even(around, Box::of(point)) && !damps_poles(around, Box::of(point), row_axis_);
        if (!uniform || around.backdrop() != uniform_in) rule_.evaluate(medium_, around, point, coefficients);
        uniform_in = uniform ? around.backdrop() : -1;
      }
      for (int n = 0; n < rule_.count; ++n) pack[n * kPackWidth + lane] = static_cast<Real>(coefficients[n]);
    }
    const Index group = Index{rule_.in_group} * kPackWidth;
    while (rule_.fewest > 0 && std::ssize(pack) > Index{rule_.fewest} * kPackWidth &&
           std::all_of(pack.end() - group, pack.end(), [](Real value) { return value == 0; }))
      pack.resize(pack.size() - group);
    return pack;
  }

  std::uint32_t store(const std::vector<Real>& pack, Index run, bool even) {
    if (deduplicates_) return pool_.add(pack);
    const auto append = [&] {
      const std::uint32_t number = by_run_ ? static_cast<std::uint32_t>(run) : next_pack_++;
      std::copy(pack.begin(), pack.end(), &result_.packs[number * pack.size()]);
      return number;
    };
    if (!even) return append();
    const std::lock_guard lock(mutex_);
    const auto [known, fresh] = even_packs_.try_emplace(pack);
    return fresh ? known->second = append() : known->second;
  }

  void fill(const Box& box, const std::vector<Real>& pack, bool even) {
    const std::uint32_t number = store(pack, run_of(layout_, box.low), even);
    const auto rows = static_cast<std::uint8_t>(pack.size() / kPackWidth);
    const Index runs = divide_up(box.extent(row_axis_), kPackWidth);
    for_each_point(box.with_range(row_axis_, box.low[row_axis_], box.low[row_axis_] + 1),
                   [&](const Index3& row) {
                     std::fill_n(&result_.pack_of_run[run_of(layout_, row)], runs, number);
                     if (rule_.fewest > 0)
                       std::fill_n(&result_.rows_of_run[run_of(layout_, row)], runs, rows);
                   });
  }

  const Scenario& scenario_;
  Medium medium_;
  const Layout& layout_;
  const CoefficientRule& rule_;
  int row_axis_;
  bool deduplicates_;
  bool by_run_;
  PackedCoefficients<Real>& result_;
  PackPool<Real> pool_;
  // Where there is no pool.
  std::atomic<std::uint32_t> next_pack_ = 0;
  std::map<std::vector<Real>, std::uint32_t> even_packs_;
  std::mutex mutex_;
};

}  // namespace

bool pools_packs(const Scenario& scenario, const CoefficientRule& rule) {
  return !scenario.has_models() || rule.fewest > 0;
}

Box dense_points(const Grid& grid, Box points) {
  for (int axis = 0; axis < 3; ++axis) points.high[axis] += grid[axis].collapsed() ? 0 : 1;
  return points;
}

Index original_of(const Grid& grid, const Box& points, int axis, Index point) {
  const Axis& along = grid[axis];
  if (along.layer_cells[kLow] > 0) point = std::max(point, std::min<Index>(-1, points.high[axis] - 1));
  if (along.layer_cells[kHigh] > 0) point = std::min(point, std::max(along.cells + 1, points.low[axis]));
  return point;
}

Index run_of(const Layout& layout, const Index3& point) {
  const Index3 at = layout.from_first_point(point);
  const Index3 extents = layout.padded_extents();
  return ((at[2] * extents[1] + at[1]) * extents[0] + at[0]) / kPackWidth;
}

template <class Real>
PackedCoefficients<Real> paint(const Scenario& scenario, const Layout& layout, const CoefficientRule& rule) {
  PackedCoefficients<Real> result{{}, {}, rule.fewest > 0 ? 1 : rule.count};
  const Index3 extents = layout.padded_extents();
  result.pack_of_run.resize(extents[0] / kPackWidth * extents[1] * extents[2]);
  if (rule.fewest > 0) result.rows_of_run.resize(result.pack_of_run.size());
  const Scene scene(scenario);
  Painter<Real> painter(scenario, layout, rule, result);
#pragma omp parallel
#pragma omp single
  painter.paint(scene, layout.box());
  if (painter.failure) std::rethrow_exception(painter.failure);
  painter.trim();
  return result;
}

template <class Real>
UnfilledVector<Real> paint_dense(const Scenario& scenario, const Layout& layout,
                                 const CoefficientRule& rule) {
  const Box box = dense_points(scenario.grid, layout.box());
  const Medium medium(scenario, box);
  const Scene scene(scenario);
  // Kernels divide by these, in the padding too.
  UnfilledVector<Real> arrays(rule.count * layout.size);
#pragma omp parallel for schedule(static)
  for (std::size_t n = 0; n < arrays.size(); ++n) arrays[n] = 1;

  const auto original_at = [&](Index3 point) {
    for (int a = 0; a < 3; ++a) point[a] = original_of(scenario.grid, box, a, point[a]);
    return point;
  };
  const int along = layout.frame.row_axis;
  const Box rows = box.with_range(along, box.low[along], box.low[along] + 1);
  for (const bool copies : {false, true}) {
#pragma omp parallel for schedule(dynamic, 16)
    for (Index row = 0; row < rows.size(); ++row) {
      std::vector<double> coefficients(rule.count);
      for (Index3 point = point_in(rows, row); point[along] < box.high[along]; ++point[along]) {
        const Index offset = layout.view.offset(point);
        const Index original = layout.view.offset(original_at(point));
        if ((original != offset) != copies) continue;
        if (!copies) rule.evaluate(medium, scene, point, coefficients);
        for (int n = 0; n < rule.count; ++n)
          arrays[n * layout.size + offset] =
              copies ? arrays[n * layout.size + original] : static_cast<Real>(coefficients[n]);
      }
    }
  }
  return arrays;
}

template UnfilledVector<float> paint_dense(const Scenario&, const Layout&, const CoefficientRule&);
template UnfilledVector<double> paint_dense(const Scenario&, const Layout&, const CoefficientRule&);
template PackedCoefficients<float> paint(const Scenario&, const Layout&, const CoefficientRule&);
template PackedCoefficients<double> paint(const Scenario&, const Layout&, const CoefficientRule&);

}  // namespace undula
