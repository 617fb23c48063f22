#include "solvers/physics/face_guard.hpp"

#include <algorithm>
#include <utility>

namespace undula {
namespace {

/// The cells around a position's own that its taps can depend on.
constexpr Index kGuardedCells = 1 + maxwell::YeeMedium::kMostReach;

/// The points of a field along its own axis, through a position near a face.
class LineAcrossFace {
 public:
  LineAcrossFace(const Scenario& scenario, const maxwell::YeeMedium& yee, const Scene& scene,
                 const Medium& medium, const Vec3& position, int field)
      : scenario_(scenario),
        yee_(yee),
        scene_(scene),
        medium_(medium),
        position_(position),
        axis_(field % 3),
        magnetic_(field >= 3),
        stagger_(maxwell::stagger_of(axis_, magnetic_)),
        along_(scenario.grid[axis_]),
        index_(along_.index_of(position[axis_])) {
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = scenario.grid[a];
      nearest_[a] = stagger_[a] == kOnNode ? axis.nearest_node(position[a]) : axis.cell_of(position[a]);
    }
  }

  /// The mean square of the normal along the line, or nothing if no face cuts the cells of the taps.
  std::optional<double> normal_squared(const Taps& taps) const {
    Stagger3 between = stagger_;
    between[axis_] = magnetic_ ? kBetweenNodes : kOnNode;
    for (const auto& [point, stagger] : {std::pair(taps.first + stagger_[axis_], between),
                                         {taps.first, stagger_},
                                         {taps.first + 1, stagger_}}) {
      const Mixture mixture = mixture_at(scene_, point_at(point), stagger);
      if (mixture.parts.size() > 1) return mixture.normal_squared[axis_];
    }
    return std::nullopt;
  }

  /// Interpolates D. Its slope across a face is the permittivity times what is continuous, so it is linear in
  /// the integral of that. Returns false if the weights would depend on the frequency.
  bool interpolate_flux(Taps& taps) const {
    constexpr double kMostChange = 0.02;
    const Band& band = scenario_.band;
    const double peak = band.peak > 0 ? band.peak : 0.01 / scenario_.time_step;
    std::array<double, 2> ratios{};
    for (const int n : {0, 1}) {
      const auto ratio_at = [&](double frequency) {
        return at_point(taps.first + n, frequency) *
               (1.0 / at_index(index_ - kAside, frequency) + 1.0 / at_index(index_ + kAside, frequency)) /
               2.0;
      };
      ratios[n] = ratio_at(peak).real();
      for (const double frequency : {std::max(band.low, peak / 2), std::max(band.high, peak)}) {
        if (!(std::abs(ratio_at(frequency) - ratios[n]) <= kMostChange * ratios[n])) return false;
      }
    }
    const double first = static_cast<double>(taps.first) + 0.5 * static_cast<int>(stagger_[axis_]);
    const double before = integral(first, index_, peak);
    const double share = before / (before + integral(index_, first + 1, peak));
    taps.weights = {(1 - share) * ratios[0], share * ratios[1]};
    return true;
  }

  /// Uses only points whose cells lie wholly in the position's own material, if there are any within reach.
  void keep_to_own_side(Taps& taps) const {
    const int own = material_at(index_ - kAside);
    if (magnetic_ || own != material_at(index_ + kAside)) return;
    const auto is_own = [&](Index point) {
      if (!along_.periodic() && (point < 0 || point >= along_.cells)) return false;
      const Mixture mixture = mixture_at(scene_, point_at(point), stagger_);
      return mixture.parts.size() == 1 && mixture.parts.front().material == own;
    };
    // On a node, two edges on one side would reach further than a halo does.
    if (index_ == std::floor(index_)) {
      const bool below = is_own(taps.first);
      if (below != is_own(taps.first + 1)) taps.weights = {below ? 1.0 : 0.0, below ? 0.0 : 1.0};
      return;
    }
    const Index cell = nearest_[axis_];
    const bool here = is_own(cell);
    const std::array beside{is_own(cell - 1), is_own(cell + 1)};
    if (here && beside[taps.first < cell ? kLow : kHigh]) return;
    if (beside[kLow] == beside[kHigh]) {
      if (here) taps = {cell, {1, 0}};
      return;
    }
    const Index first = beside[kLow] ? cell - 1 : cell;
    const double share = here ? index_ - 0.5 - static_cast<double>(first) : (beside[kLow] ? 0 : 1);
    taps = {first, {1 - share, share}};
  }

 private:
  /// In cells. A position on a face gets the mean of both its sides.
  static constexpr double kAside = 1e-5;

  Index3 point_at(Index point) const {
    Index3 on_line = nearest_;
    on_line[axis_] = point;
    return on_line;
  }

  Vec3 position_at(double index) const {
    Vec3 on_line = position_;
    on_line[axis_] = medium_coordinate(along_, index);
    return on_line;
  }

  int material_at(double index) const { return scene_.material_at(position_at(index)); }

  /// The permittivity, or for H the permeability.
  std::complex<double> at_index(double index, double frequency) const {
    const Substance substance = medium_.substance_at(material_at(index), position_at(index));
    return magnetic_ ? substance.permeability_along(axis_)
                     : maxwell::Dielectric::of(substance, axis_).at(frequency);
  }

  std::complex<double> at_point(Index point, double frequency) const {
    if (magnetic_) return yee_.permeability_at(medium_, scene_, point_at(point), axis_).instant;
    const auto dielectric = yee_.dielectric_at(medium_, scene_, point_at(point), axis_);
    return dielectric ? dielectric->at(frequency) : kInfinity;
  }

  double integral(double from, double to, double frequency) const {
    constexpr int kPieces = 16;
    double sum = 0;
    for (int n = 0; n < kPieces; ++n) {
      const double index = std::lerp(from, to, (n + 0.5) / kPieces);
      sum += std::abs(at_index(index, frequency)) *
             along_.width(static_cast<Index>(std::floor(index)), kBetweenNodes);
    }
    return sum * (to - from) / kPieces;
  }

  const Scenario& scenario_;
  const maxwell::YeeMedium& yee_;
  const Scene& scene_;
  const Medium& medium_;
  Vec3 position_;
  int axis_;
  bool magnetic_;
  Stagger3 stagger_;
  const Axis& along_;
  double index_;
  Index3 nearest_{};
};

}  // namespace

FaceGuard::FaceGuard(const Scenario& scenario, const Box& points) : scenario_(scenario) {
  if (!scenario.physics->is_electromagnetic() || scenario.geometry.empty()) return;
  scene_.emplace(Scene(scenario).around(points.grown(2 + kGuardedCells)));
  yee_.emplace(scenario);
  varying_ = varying_materials(scenario);
}

bool FaceGuard::watches(const Box& cells) const {
  return scene_ && !scene_->around(cells.grown(1)).uniform();
}

bool FaceGuard::fold_onto_metal(Taps& taps, const Vec3& position, int axis) const {
  // What lies between the nodes across a surface is normal E or tangential H, whose images are even.
  const auto buried = [&](Index point) {
    Vec3 at = position;
    at[axis] = medium_coordinate(scenario_.grid[axis], static_cast<double>(point) + 0.5);
    if (!scenario_.materials[scene_->material_at(at)].impenetrable) return false;
    if (!yee_->conformal_metal().follows_surfaces()) return true;
    // What metal cuts is open as long as either of its ends is.
    return std::ranges::all_of(std::array{0.01, 0.99}, [&](double share) {
      at[axis] = medium_coordinate(scenario_.grid[axis], static_cast<double>(point) + share);
      return scenario_.materials[scene_->material_at(at)].impenetrable;
    });
  };
  const bool first_buried = buried(taps.first);
  if (first_buried == buried(taps.first + 1)) return first_buried;
  const int open = first_buried ? 1 : 0;
  // The surface is the node between the two, or before it. Inside the metal there is no field to find.
  if (std::abs(taps.weights[open]) >= std::abs(taps.weights[1 - open]) * (1 - 1e-9))
    taps.weights[open] += std::exchange(taps.weights[1 - open], 0);
  return true;
}

bool FaceGuard::divide_by_open_lengths(Taps& taps, const Vec3& position, int axis) const {
  const Grid& grid = scenario_.grid;
  Index3 cell{};
  Vec3 along{};
  for (int a = 0; a < 3; ++a) {
    cell[a] = grid[a].cell_of(position[a]);
    along[a] = grid[a].index_of(position[a]) - static_cast<double>(cell[a]);
  }
  const Scene scene = scene_->around(Box::of(cell).grown(kGuardedCells));
  if (scene.uniform()) return false;
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  double open = 0;
  bool any_cut = false;
  for_each_point({{}, {2, 2, 2}}, [&](const Index3& step) {
    Index3 edge = beside(beside(cell, u, step[u]), v, step[v]);
    edge[axis] = taps.first + step[axis];
    const double weight = std::abs(taps.weights[step[axis]]) * (step[u] == 1 ? along[u] : 1 - along[u]) *
                          (step[v] == 1 ? along[v] : 1 - along[v]);
    const double length = weight > 0 ? yee_->length_at(scene, edge, axis) : 0;
    any_cut = any_cut || (length != 0 && length != 1);
    open += weight * length;
  });
  if (!any_cut) return false;
  // Just inside the metal there is no field to find.
  const Vec3 index =
      along + Vec3{static_cast<double>(cell[0]), static_cast<double>(cell[1]), static_cast<double>(cell[2])};
  const auto is_metal = [&](double by) {
    return scene.conductor_at(index + by * unit_vector(axis), scenario_.materials).has_value();
  };
  const bool buried = is_metal(-0.01) && is_metal(0.01);
  for (double& weight : taps.weights) weight = buried ? 0 : weight / open;
  return true;
}

bool FaceGuard::start_at_metal(Taps& taps, const Vec3& position, int axis) const {
  const Grid& grid = scenario_.grid;
  const Vec3 index{grid[0].index_of(position[0]), grid[1].index_of(position[1]),
                   grid[2].index_of(position[2])};
  const auto first = static_cast<double>(taps.first);
  const double along = index[axis] - first;
  if (along < 0 || along > 1) return false;
  const Scene scene = scene_->around(grid.nodes_in({position, position}).grown(1));
  const auto is_metal = [&](double share) {
    return scene.conductor_at(index + (share - along) * unit_vector(axis), scenario_.materials).has_value();
  };
  const bool starts_in_metal = is_metal(0);
  if (starts_in_metal == is_metal(1)) return false;
  std::array<double, 2> face{0, 1};
  while (face[1] - face[0] > 1e-3)
    face[is_metal((face[0] + face[1]) / 2) == starts_in_metal ? 0 : 1] = (face[0] + face[1]) / 2;
  const int open = starts_in_metal ? 1 : 0;
  const double share = (along - face[1 - open]) / (open - face[1 - open]);
  taps.weights[open] = std::copysign(std::max(share, 0.0), taps.weights[open]);
  return true;
}

void FaceGuard::adjust(Taps& taps, const Vec3& position, int field, int axis) const {
  constexpr double kFacesTheAxis = 0.97;
  const bool magnetic = field >= 3;
  const bool own_axis = field % 3 == axis;
  if (!scene_ || taps.weights.size() != 2) return;
  if (own_axis && !magnetic && yee_->conformal_metal().follows_surfaces() &&
      divide_by_open_lengths(taps, position, axis))
    return;
  if (!own_axis && !magnetic && yee_->conformal_metal().follows_surfaces() &&
      start_at_metal(taps, position, axis))
    return;
  if (own_axis != magnetic && yee_->has_conductors() && fold_onto_metal(taps, position, axis)) return;

  const Grid& grid = scenario_.grid;
  const Axis& along = grid[axis];
  const bool meets_a_wall = (is_wall(along.boundary[kLow]) && taps.first < 0) ||
                            (is_wall(along.boundary[kHigh]) && taps.end() > along.cells);
  if (!own_axis || meets_a_wall || (magnetic && !yee_->permeability_varies())) return;
  const Box cell =
      Box::of({grid[0].cell_of(position[0]), grid[1].cell_of(position[1]), grid[2].cell_of(position[2])});
  const Scene scene = scene_->around(cell.grown(kGuardedCells));
  if (scene.uniform()) return;
  const Medium medium(scenario_, cell.grown(1), varying_);
  const LineAcrossFace line(scenario_, *yee_, scene, medium, position, field);
  const double normal_squared = line.normal_squared(taps).value_or(0);
  if (normal_squared == 0) return;

  // Behind a mirror the weights carry the sign of the image.
  const double sign = taps.weights[0] + taps.weights[1] < 0 ? -1 : 1;
  for (double& weight : taps.weights) weight *= sign;
  if (normal_squared < kFacesTheAxis || !line.interpolate_flux(taps)) line.keep_to_own_side(taps);
  for (double& weight : taps.weights) weight *= sign;
}

}  // namespace undula
