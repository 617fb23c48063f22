#include "solvers/numerics/space/sided_fits.hpp"
#include "solvers/physics/cuts/cut_surfaces.hpp"

namespace undula {

/// Interpolates along one axis after another. A line whose samples all count alike takes the usual weights.
/// On any other, each sample is trusted as far as it has a weight, or as far as the line that gave it could
/// be.
class CutSurfaces::TapFinder {
 public:
  TapFinder(const CutSurfaces& cuts, int field, const Vec3& position, bool for_source,
            std::optional<int> slope_axis)
      : cuts_(cuts),
        sides_(cuts.sides_),
        grid_(cuts.physics_.scenario().grid),
        walls_(cuts.physics_.free_walls()),
        field_(field),
        info_(cuts.physics_.fields()[field]),
        for_source_(for_source),
        slope_axis_(slope_axis) {
    for (int a = 0; a < 3; ++a) {
      AxisSampling sampling = sampling_of(cuts.physics_, grid_, field, a, for_source);
      for (WallRule& wall : sampling.walls) wall.weights = {1, 1};
      usual_[a] = (slope_axis == a ? slope_taps_at : undula::taps_at)(sampling, position[a]);
      index_[a] = grid_[a].index_of(position[a]);
      nearest_.halves[a] = std::llround(2 * index_[a]);
    }
    matter_ = matter_at(position);
  }

  std::optional<std::vector<CutTap>> find() {
    if (matter_ == kVacuum || (matter_ != kSolid && Site::of({}, info_.stagger).is_face()))
      return std::vector<CutTap>{};
    for (const bool stops_at_barriers : {true, false}) {
      for (const int a : sides_.tiles.axes()) allow(a, stops_at_barriers);
      samples_.clear();
      if (std::isfinite(estimate(2, {}))) break;
    }
    if (is_usual_) return std::nullopt;
    std::vector<CutTap> taps;
    for (const CutTap& sample : samples_) {
      if (sample.weight != 0) add_taps(sample, taps);
    }
    return taps;
  }

 private:
  Matter matter_at(const Vec3& position) const {
    const SiteRole& nearest = sides_.at(nearest_);
    if (nearest.in_thin_gap || nearest.body == 1) return kSolid;
    if (nearest.body == 0 && !nearest.in_thin_solid && is_amid_one_fluid()) return nearest.fluid_matter;
    const Matter densest = cuts_.substances_.rule().of(cuts_.substances_.at(position, cuts_.medium_));
    // A speck of fluid has no nodes of its own.
    return densest == kSolid || !is_amid_one_fluid() ? densest : nearest.fluid_matter;
  }

  bool is_amid_one_fluid() const {
    bool alike = true;
    for_each_point(sides_.tiles.offsets_within(1), [&](const Index3& by) {
      alike = alike && sides_.at(nearest_.moved(by)).fluid_matter == sides_.at(nearest_).fluid_matter;
    });
    return alike;
  }

  /// Sets which points of an axis may be used: none behind a wall, nor beyond a thin gap or a thin plate.
  void allow(int a, bool stops_at_barriers) {
    const Axis& axis = grid_[a];
    const Index stagger = info_.stagger[a];
    Index low = usual_[a].first;
    Index high = usual_[a].end() - 1;
    if (is_wall(axis.boundary[kLow])) low = std::max<Index>(low, 0);
    if (is_wall(axis.boundary[kHigh])) high = std::min(high, axis.cells - stagger);
    const auto is_barrier = [&](Index by) {
      const SiteRole& role = sides_.at(nearest_.moved(a, by));
      return matter_ == kSolid ? role.in_thin_gap && role.solid == 0 : role.in_thin_solid;
    };
    for (Index by = 1; stops_at_barriers && by <= 8; ++by) {
      if (is_barrier(-by)) low = std::max(low, (nearest_.halves[a] - by - stagger + 1) >> 1);
      if (is_barrier(by)) high = std::min(high, (nearest_.halves[a] + by - stagger) >> 1);
    }
    allowed_[a] = {low, high};
  }

  double weight_at(const Index3& point) const {
    const Site site = Site::of(point, info_.stagger);
    const SiteRole& role = sides_.at(site);
    if (matter_ == kSolid) return role.solid;
    if (site.is_node()) return role.fluid_matter == matter_ ? role.fluid : 0;
    const bool of_matter = sides_.at(site.moved(site.direction(), -1)).fluid_matter == matter_;
    return of_matter && !role.kinked ? role.fluid : 0;
  }

  /// Adds the samples that give the field at the position along the axes up to `axis`, and at a point along
  /// the others. Returns the variance of its error, which is infinite if there are none.
  double estimate(int axis, Index3 point) {
    constexpr double kVarianceOfSample = 1e-5;
    constexpr double kLeastWeightAlone = 0.45;
    if (axis < 0) {
      const double weight = weight_at(point);
      is_usual_ =
          is_usual_ && weight == 1 && (matter_ == kSolid || !sides_.at(Site::of(point, info_.stagger)).apart);
      if (weight > 0) samples_.push_back({field_, point, 1});
      return weight > 0 ? kVarianceOfSample / square(weight) : kInfinity;
    }
    if (grid_[axis].collapsed()) return estimate(axis - 1, point);

    const Taps& usual = usual_[axis];
    std::array<double, kMostFittedSamples> variances{};
    std::array<std::array<std::size_t, 2>, kMostFittedSamples> ranges{};
    const auto look_at = [&](int n) {
      point[axis] = usual.first + n;
      const bool allowed = point[axis] >= allowed_[axis][0] && point[axis] <= allowed_[axis][1];
      ranges[n][0] = samples_.size();
      variances[n] = allowed ? estimate(axis - 1, point) : kInfinity;
      ranges[n][1] = samples_.size();
    };
    double least = kInfinity;
    double most = 0;
    for (int n = 0; n < kMostFittedSamples; ++n) {
      if (usual.weights[n] == 0) continue;
      look_at(n);
      least = std::min(least, variances[n]);
      most = std::max(most, variances[n]);
    }
    // What vanishes on a wall has no taps there.
    if (most == 0) return kVarianceOfSample;
    const bool alone = std::ranges::count(usual.weights, 0) == kMostFittedSamples - 1;
    std::array<double, kMostFittedSamples> weights{};
    std::ranges::copy(usual.weights, weights.begin());
    double variance = most;
    if (!std::isfinite(most) || most > least * 1.001 ||
        (alone && most > kVarianceOfSample / square(kLeastWeightAlone))) {
      is_usual_ = false;
      for (int n = 0; n < kMostFittedSamples; ++n) {
        if (usual.weights[n] == 0) look_at(n);
      }
      variance = fit(axis, variances, weights);
    }
    for (int n = 0; n < kMostFittedSamples; ++n) {
      for (std::size_t sample = ranges[n][0]; sample < ranges[n][1]; ++sample)
        samples_[sample].weight *= weights[n];
    }
    return variance;
  }

  double fit(int axis, const std::array<double, kMostFittedSamples>& variances,
             std::array<double, kMostFittedSamples>& weights) const {
    std::array<double, kMostFittedSamples> positions{};
    std::array<double, kMostFittedSamples> known{};
    std::size_t count = 0;
    for (int n = 0; n < kMostFittedSamples; ++n) {
      if (!std::isfinite(variances[n])) continue;
      positions[count] =
          static_cast<double>(2 * (usual_[axis].first + n) + info_.stagger[axis]) / 2 - index_[axis];
      known[count++] = variances[n];
    }
    if (count == 0) return kInfinity;
    std::array<double, kMostFittedSamples> fitted{};
    const double variance = fit_smooth_field({positions.data(), count}, known, fitted);
    if (slope_axis_ == axis) fitted = slope_of_fit({positions.data(), count}, known, grid_[axis].spacing());
    const double* next = fitted.data();
    for (int n = 0; n < kMostFittedSamples; ++n) weights[n] = std::isfinite(variances[n]) ? *next++ : 0;
    return variance;
  }

  static std::array<double, kMostFittedSamples> slope_of_fit(std::span<const double> positions,
                                                             std::span<const double> variances,
                                                             double spacing) {
    constexpr double kNudge = 1e-3;  // in cells
    std::array<double, kMostFittedSamples> slopes{};
    for (const double by : {-kNudge, kNudge}) {
      std::array<double, kMostFittedSamples> values{};
      std::array<double, kMostFittedSamples> moved{};
      std::ranges::transform(positions, moved.begin(), [&](double position) { return position - by; });
      fit_smooth_field({moved.data(), positions.size()}, variances, values);
      for (int n = 0; n < kMostFittedSamples; ++n) slopes[n] += values[n] / (2 * by * spacing);
    }
    return slopes;
  }

  /// Turns a sample of the true field into taps of what is stored.
  void add_taps(const CutTap& sample, std::vector<CutTap>& taps) const {
    const Site site = Site::of(sample.point, info_.stagger);
    const SiteRole& role = sides_.at(site);
    const auto add = [&](int field, double divisor) {
      taps.push_back({field, sample.point, sample.weight / divisor});
    };
    const int apart = cuts_.first_apart_ + (site.is_edge() ? site.direction() : 3);
    if (site.is_edge())
      return matter_ == kSolid ? add(field_, 1) : add(role.apart ? apart : field_, role.fluid);
    const double on_walls = walls_.weight_at(sample.point, info_.stagger, false);
    if (matter_ == kSolid) return add(field_, for_source_ ? 1 : role.solid * on_walls);
    if (!for_source_ || !cuts_.elastic_) return add(role.apart ? apart : field_, on_walls);
    // In a fluid a moment is the mean of its normal parts.
    if (grid_[field_ - cuts_.stress_field(0, 0)].collapsed()) return;
    const double divisor = grid_.dimensions() * (sides_.tiles.holds(site) ? role.compliance : 1.0);
    if (role.apart) return add(apart, divisor);
    for (int a = 0; a < 3; ++a) add(cuts_.stress_field(a, a), divisor);
  }

  const CutSurfaces& cuts_;
  const Sides& sides_;
  const Grid& grid_;
  FreeWalls walls_;
  int field_;
  const FieldInfo& info_;
  bool for_source_;
  std::optional<int> slope_axis_;
  std::array<Taps, 3> usual_;
  Vec3 index_{};
  Site nearest_;
  Matter matter_ = kVacuum;
  std::array<std::array<Index, 2>, 3> allowed_{};
  std::vector<CutTap> samples_;
  bool is_usual_ = true;
};

std::optional<std::vector<CutTap>> CutSurfaces::taps_at(int field, const Vec3& position, bool for_source,
                                                        std::optional<int> slope_axis) const {
  const Grid& grid = physics_.scenario().grid;
  const Index3 cell{grid[0].cell_of(position[0]), grid[1].cell_of(position[1]), grid[2].cell_of(position[2])};
  if (!tiles().holds(Site::of(cell, {}))) return std::nullopt;
  return TapFinder(*this, field, position, for_source, slope_axis).find();
}

}  // namespace undula
